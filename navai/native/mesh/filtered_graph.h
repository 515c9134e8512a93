// The network as a query filter leaves it: what each zone and link costs, and what joins what.
#pragma once

#include <map>

#include "mesh/network.h"

namespace navai {

class Scene;

// What a door's zone may be besides open or shut. Routes may cross either kind, at the door's cost.
namespace Gate {
constexpr uint8_t latched = 1;  // It is shut, but this traveller can have it opened.
constexpr uint8_t hazard = 2;
}  // namespace Gate

struct QueryFilter {
    std::array<float, area_limit> area_costs;  // Infinite where forbidden.
    std::vector<uint8_t> shut_doors;           // By door; a door past the end is open.
    std::vector<uint8_t> disabled_links;       // By link, likewise.
    std::shared_ptr<const Scene> scene;        // Its shut doors and obstacles are not snapped through. It may be null.
    std::map<int32_t, std::pair<uint8_t, float>> gates;  // By door: its kind, and what it multiplies costs by.
    bool ignore_direction = false;

    QueryFilter() { area_costs.fill(1); }

    bool shut(int32_t door) const { return size_t(door) < shut_doors.size() && shut_doors[door]; }
};

class FilteredGraph {
public:
    // The caller keeps `network` alive.
    FilteredGraph(const Network& network, QueryFilter filter);

    const Network& network;
    const Surface& surface;
    const QueryFilter filter;
    std::vector<float> zone_costs, crossing_costs;  // Infinite where barred.
    float least_cost = 1;                           // Per metre, anywhere.
    bool uniform = true;                            // All open ground costs the same.
    bool gated = false;                             // Some zone is a gate.
    std::vector<uint8_t> zone_gates;
    std::vector<int32_t> short_cuts;  // Crossings that cost less than the straight line between their ends.

    // Islands are zones that can all reach each other; only one-way links lead from one to another.
    struct Island {
        Box box;
        std::vector<int32_t> onward;
    };
    std::vector<Island> islands;
    std::vector<int32_t> zone_islands;  // -1 where barred.

    float cost_of(int32_t polygon) const { return zone_costs[surface.polygons[polygon].zone]; }
    float cost_beyond(const Edge& edge) const { return zone_costs[edge.zone]; }
    bool open(int32_t polygon) const { return cost_of(polygon) < infinity; }
    bool open(const Edge& edge) const { return cost_beyond(edge) < infinity; }
    bool open(const Edge& edge, uint8_t barred) const { return open(edge) && !(barred && gates_beyond(edge) & barred); }
    uint8_t gates_of(int32_t polygon) const { return zone_gates[surface.polygons[polygon].zone]; }
    uint8_t gates_beyond(const Edge& edge) const { return zone_gates[edge.zone]; }
    int32_t island_of(int32_t polygon) const { return zone_islands[surface.polygons[polygon].zone]; }

private:
    void price_crossings();
    void find_islands();
};

// Everywhere that can be reached from one open polygon.
class Reach {
public:
    Reach(const FilteredGraph& graph, int32_t polygon);

    Box box;

    bool contains(int32_t polygon) const {
        const int32_t island = graph_.island_of(polygon);
        return island == home_ || (island >= 0 && !reached_.empty() && reached_[island]);
    }

private:
    const FilteredGraph& graph_;
    int32_t home_;
    std::vector<uint8_t> reached_;
};

inline bool reachable(const FilteredGraph& graph, int32_t from, int32_t to) {
    return graph.island_of(from) == graph.island_of(to) || Reach(graph, from).contains(to);
}

}  // namespace navai
