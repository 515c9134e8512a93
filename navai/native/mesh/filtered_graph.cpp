#include "mesh/filtered_graph.h"

#include <stdexcept>

#include "support/disjoint_sets.h"

namespace navai {

FilteredGraph::FilteredGraph(const Network& whole, QueryFilter traveller)
    : network(whole), surface(*whole.surface), filter(std::move(traveller)) {
    for (float cost : filter.area_costs)
        if (!(cost > 0)) throw std::invalid_argument("an area's cost must be above zero");
    for (const auto& [door, gate] : filter.gates)
        if (!(gate.second >= 1 && gate.second <= 1e4f)) throw std::invalid_argument("a gate's cost is out of range");
    zone_costs.assign(surface.zones.size(), infinity), zone_gates.assign(surface.zones.size(), 0);
    float least = infinity, most = 0;
    for (size_t index = 1; index < surface.zones.size(); ++index) {
        const Zone& zone = surface.zones[index];
        if (std::any_of(zone.doors.begin(), zone.doors.end(), [&](int32_t door) { return filter.shut(door); }))
            continue;
        float multiple = 1;
        for (const int32_t door : zone.doors)
            if (const auto gate = filter.gates.find(door); gate != filter.gates.end())
                zone_gates[index] |= gate->second.first, multiple = std::max(multiple, gate->second.second),
                                                         gated = true;
        const float cost = zone_costs[index] = filter.area_costs[zone.area] * multiple;
        if (cost < infinity) least = std::min(least, cost), most = std::max(most, cost);
    }
    if (least < infinity) least_cost = least;
    uniform = most <= least;
    price_crossings();
    find_islands();
}

void FilteredGraph::price_crossings() {
    crossing_costs.assign(network.crossings.size(), infinity);
    for (size_t index = 0; index < network.crossings.size(); ++index) {
        const Crossing& crossing = network.crossings[index];
        const Link& link = network.links[index / 2];
        const bool disabled = index / 2 < filter.disabled_links.size() && filter.disabled_links[index / 2];
        const bool backwards = index % 2 && !link.two_way && !filter.ignore_direction;
        const float rate = filter.area_costs[link.area];
        if (disabled || backwards || rate == infinity || !crossing.from || !crossing.to) continue;
        if (!open(crossing.from.polygon) || !open(crossing.to.polygon)) continue;
        crossing_costs[index] = link.cost * rate;
        least_cost = std::min(least_cost, rate);
        if (link.cost < distance(crossing.from.point.flat(), crossing.to.point.flat()) - surface.layout.agent_radius)
            short_cuts.push_back(int32_t(index));
    }
}

void FilteredGraph::find_islands() {
    DisjointSets joined(surface.zones.size());
    const auto zone_at = [&](const Place& place) { return surface.polygons[place.polygon].zone; };
    for (const auto& [a, b] : surface.zone_borders)
        if (zone_costs[a] < infinity && zone_costs[b] < infinity) joined.join(a, b);
    for (size_t index = 1; index < crossing_costs.size(); index += 2)
        if (crossing_costs[index] < infinity)
            joined.join(zone_at(network.crossings[index].from), zone_at(network.crossings[index].to));

    zone_islands.assign(surface.zones.size(), -1);
    for (size_t zone = 1; zone < surface.zones.size(); ++zone) {
        if (zone_costs[zone] == infinity) continue;
        const int32_t leader = joined.leader_of(int32_t(zone));
        if (leader == int32_t(zone)) zone_islands[zone] = int32_t(islands.size()), islands.emplace_back();
        zone_islands[zone] = zone_islands[leader];
        islands[zone_islands[zone]].box.add(surface.zones[zone].box);
    }
    for (size_t index = 0; index < crossing_costs.size(); index += 2) {
        if (crossing_costs[index] == infinity) continue;
        const int32_t from = island_of(network.crossings[index].from.polygon);
        const int32_t to = island_of(network.crossings[index].to.polygon);
        std::vector<int32_t>& onward = islands[from].onward;
        if (from != to && std::find(onward.begin(), onward.end(), to) == onward.end()) onward.push_back(to);
    }
}

Reach::Reach(const FilteredGraph& graph, int32_t polygon) : graph_(graph), home_(graph.island_of(polygon)) {
    box = graph.islands.at(home_).box;
    if (graph.islands[home_].onward.empty()) return;
    reached_.assign(graph.islands.size(), 0);
    reached_[home_] = 1;
    for (std::vector<int32_t> waiting{home_}; !waiting.empty();) {
        const FilteredGraph::Island& island = graph.islands[waiting.back()];
        waiting.pop_back();
        box.add(island.box);
        for (int32_t next : island.onward)
            if (!reached_[next]) reached_[next] = 1, waiting.push_back(next);
    }
}

}  // namespace navai
