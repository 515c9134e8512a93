// Carrying a crowd over to an edited mesh.
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "crowd/crowd.h"
#include "support/parallel.h"

namespace navai {
namespace {

// Judged by content, so that it makes no difference whether a tile was baked again to the same result.
bool same_polygons(const Tile& a, const Tile& b) {
    const auto alike = [](const TilePolygon& p, const TilePolygon& q) {
        return p.corner_count == q.corner_count && p.height == q.height && p.area == q.area && p.doors == q.doors;
    };
    return &a == &b || (a.vertices == b.vertices && a.corners == b.corners &&
                        std::equal(a.polygons.begin(), a.polygons.end(), b.polygons.begin(), b.polygons.end(), alike));
}

// From an old network's numbers to a new one's; -1 for what is gone.
class Renumbering {
public:
    Renumbering(const Network& old_network, const Network& new_network)
        : old_(*old_network.surface), new_(*new_network.surface), crossings_(old_network.crossings.size(), -1) {
        size_t match = 0;  // Both lists are in order of z, then x.
        for (const TilePointer& tile : old_.tiles) {
            const auto place = [](const TilePointer& each) { return std::pair(each->z, each->x); };
            while (match < new_.tiles.size() && place(new_.tiles[match]) < place(tile)) ++match;
            const bool kept = match < new_.tiles.size() && place(new_.tiles[match]) == place(tile) &&
                              same_polygons(*tile, *new_.tiles[match]);
            tiles_.push_back(kept ? int32_t(match) : -1);
        }
        std::unordered_map<int32_t, int32_t> links;
        for (size_t index = 0; index < new_network.links.size(); ++index)
            links[new_network.links[index].id] = int32_t(index);
        for (size_t index = 0; index < crossings_.size(); ++index) {
            const auto found = links.find(old_network.links[index / 2].id);
            if (found == links.end()) continue;
            const int32_t crossing = 2 * found->second + int32_t(index % 2);
            const Crossing &before = old_network.crossings[index], &after = new_network.crossings[crossing];
            if (before.from && before.to && after.from && after.to &&
                polygon(before.from.polygon) == after.from.polygon && polygon(before.to.polygon) == after.to.polygon)
                crossings_[index] = crossing;
        }
    }

    int32_t polygon(int32_t index) const {
        const int32_t tile = old_.polygons[index].tile;
        return tiles_[tile] < 0 ? -1 : index - old_.starts[tile].polygon + new_.starts[tiles_[tile]].polygon;
    }

    int32_t portal(Portal old_portal) const {
        if (old_portal.is_link()) return crossings_[old_portal.index()];
        if (&old_ == &new_) return old_portal.index();
        const int32_t from = polygon(old_.owner(old_portal.index())),
                      to = polygon(old_.edges[old_portal.index()].across);
        if (from < 0 || to < 0) return -1;
        for (int32_t edge = new_.polygons[from].first_edge; edge < new_.polygons[from].last_edge; ++edge)
            if (new_.edges[edge].across == to) return edge;
        return -1;
    }

private:
    const Surface &old_, &new_;
    std::vector<int32_t> crossings_;
    std::vector<int32_t> tiles_;  // The new number of each old tile that is unchanged.
};

}  // namespace

void Crowd::set_graphs(size_t first, const FilteredGraphs& graphs) {
    if (!first || first > graphs_.size()) throw std::invalid_argument("an area filter is missing");
    for (const auto& each : graphs)
        if (each->network.links.size() != graphs_[0]->network.links.size())
            throw std::invalid_argument("an area filter is of another mesh");
    if (first < graphs_.size()) planner.fields.clear();
    graphs_.resize(first);
    graphs_.insert(graphs_.end(), graphs.begin(), graphs.end());
}

void Crowd::change_mesh(Bodies bodies, FilteredGraphs graphs, bool improved, int threads) {
    if (graphs.size() < graphs_.size()) throw std::invalid_argument("an area filter is missing");
    const FilteredGraphs old_graphs = std::exchange(graphs_, std::move(graphs));
    // There is a network for each size.
    std::unordered_map<const Network*, Renumbering> renumberings;
    for (size_t filter = 0; filter < old_graphs.size(); ++filter)
        renumberings.try_emplace(&old_graphs[filter]->network, old_graphs[filter]->network, graphs_[filter]->network);
    planner.fields.clear();
    routes.resize(std::max(routes.size(), bodies.count));
    parallel_for(bodies.count, 256, threads, [&](size_t index) {
        const auto slot = int32_t(index);
        Body& body = bodies[slot];
        if (!body.id || body.external) return;
        const FilteredGraph& filtered = graph(body.filter);
        if (size_t(body.filter) >= old_graphs.size())
            return put(bodies, slot, way_out(filtered, body.ground(filtered.surface.origin)));
        const Network& old_network = old_graphs[body.filter]->network;
        const Surface &mesh = filtered.surface, &old_mesh = *old_network.surface;
        const Renumbering& renumbering = renumberings.at(&old_network);
        body.walls[0] = body.walls[1] = -1, body.clearance = 0, body.waits_for = 0;
        const bool fell_short = distance(body.end, body.planned_goal.flat()) > 0.1f * body.radius;
        const bool reconsiders = !body.complete || (improved && (!body.settled || fell_short));
        const int32_t old_polygon = body.polygon;
        if (body.polygon >= 0) body.polygon = renumbering.polygon(body.polygon);
        if (!body.link && (body.polygon < 0 || !filtered.open(body.polygon))) {
            // It steps out from under an obstacle, or out of a door, by the shortest way.
            const Vec3 position = body.ground(mesh.origin);
            const Place place = way_out(filtered, position);
            if (place && place.point.flat() == position.flat() && body.settled) {
                body.polygon = place.polygon, body.next_portal = 0, routes[slot].clear();
                if (std::abs(place.point.y - position.y) > mesh.layout.cell_size / 4)
                    body.set_ground(mesh.origin, place.point);
                if (reconsiders) body.planning = Planning::refresh;
                return;
            }
            const Vec2 preferred = body.preferred;
            const bool done = body.settled && body.complete && body.order == Order::move;
            put(bodies, slot, place);
            body.preferred = preferred;
            if (done)
                body.settled = body.has_route = true, body.planning = Planning::none, body.status = MoveStatus::arrived;
            return;
        }
        if (!body.has_route) return;

        // The route is cut at the first portal that has gone or shut, and serves that far while a new one is found.
        Corridor& corridor = routes[slot];
        for (size_t next = size_t(body.next_portal); next < corridor.size(); ++next) {
            const Portal portal = corridor[next];
            const int32_t number = renumbering.portal(portal);
            if (number >= 0 &&
                (portal.is_link() ? filtered.crossing_costs[number] < infinity : filtered.open(mesh.edges[number]))) {
                corridor[next] = portal.renumbered(number);
                continue;
            }
            if (portal.is_link()) body.end = old_network.crossings[portal.index()].from.point.flat();
            else body.end = lerp(old_mesh.edges[portal.index()].a, old_mesh.edges[portal.index()].b, 0.5f);
            corridor.resize(next);
            body.on_last_leg = false;
            if (!body.settled) body.planning = Planning::urgent;
        }
        if (reconsiders && body.planning == Planning::none && old_polygon >= 0) body.planning = Planning::refresh;
    });
}

}  // namespace navai
