// Portals, and the corridor that they make. A portal is one step of a route: over an edge into the next polygon, or
// along a link.
#pragma once

#include <vector>

#include "mesh/surface.h"

namespace navai {

class Portal {
public:
    Portal() = default;
    static Portal through(int32_t edge) { return Portal(edge, 0); }
    static Portal along(int32_t crossing) { return Portal(crossing, link_code); }

    // Where the ground's cost changes, the cheapest route bends, so it is pinned to a spot on the edge.
    static Portal pinned(int32_t edge, float fraction) {
        return Portal(edge, 1 + uint32_t(fraction * pin_steps + 0.5f));
    }

    int32_t index() const { return int32_t(bits_ >> 6); }
    bool is_link() const { return code() == link_code; }
    bool is_plain() const { return code() == 0; }
    bool is_edge(int32_t edge) const { return !is_link() && index() == edge; }
    float pin() const { return float(code() - 1) / pin_steps; }
    Portal renumbered(int32_t index) const { return Portal(index, code()); }

private:
    static constexpr uint32_t link_code = 63;
    static constexpr float pin_steps = 61;

    Portal(int32_t index, uint32_t code) : bits_(uint32_t(index) << 6 | code) {}
    uint32_t code() const { return bits_ & 63; }

    uint32_t bits_ = 0;
};

using Corridor = std::vector<Portal>;

// Adds a portal, unless it only steps back through the last one, in which case both go.
inline void extend(const Surface& surface, Corridor& corridor, Portal portal) {
    if (!corridor.empty() && !portal.is_link() && corridor.back().is_edge(surface.edges[portal.index()].twin))
        corridor.pop_back();
    else corridor.push_back(portal);
}

}  // namespace navai
