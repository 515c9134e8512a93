// Random places, spread evenly over area.
#pragma once

#include "mesh/filtered_graph.h"
#include "support/random.h"

namespace navai {

class Sampler {
public:
    // Covers open ground that is in `reach`, if given, and within `radius` of `centre`, if that is finite.
    Sampler(const FilteredGraph& graph, const Reach* reach, Vec3 centre, float radius);

    bool empty() const { return pieces_.empty(); }
    Place pick(Random& random) const;

private:
    struct Piece {
        double area_so_far;
        int32_t polygon;
        Vec2 a, b, c;
    };

    const Surface& surface_;
    std::vector<Piece> pieces_;
};

}  // namespace navai
