// Each agent's search spreads from polygon to polygon. They all take one step in turn, so that the polygons of the next
// step are on their way from memory meanwhile.
#include "crowd/walls.h"

namespace navai {
namespace {

constexpr float reach = 3;  // In radii.

struct Seeker {
    const FilteredGraph* graph;
    Outlook* outlook;
    Vec2 point;
    float reach, dearest;
    int32_t last_visit;
};

struct Visit {
    int32_t seeker, polygon;
    int32_t earlier;   // The same seeker's visit before this, or -1.
    size_t found_end;  // Where the edges that it found end.
};

// Ground that is much dearer than any on the next stretch of its route counts as a wall.
float dearest_ground(const FilteredGraph& graph, const Body& body, const Corridor& corridor) {
    if (graph.uniform) return infinity;
    float dearest = graph.cost_of(body.polygon);
    for (auto index = size_t(body.next_portal); index < std::min(corridor.size(), size_t(body.next_portal) + 8);
         ++index)
        if (!corridor[index].is_link())
            dearest = std::max(dearest, graph.cost_beyond(graph.surface.edges[corridor[index].index()]));
    return 1.5f * dearest;
}

void keep_if_near(Outlook& outlook, const Outlook::Wall& wall) {
    Outlook::Wall* walls = outlook.walls;
    int place = std::min(outlook.wall_count, Outlook::wall_limit - 1);
    if (outlook.wall_count == Outlook::wall_limit && walls[place].distance_squared <= wall.distance_squared) return;
    for (; place > 0 && walls[place - 1].distance_squared > wall.distance_squared; --place)
        walls[place] = walls[place - 1];
    walls[place] = wall, outlook.wall_count = std::min(outlook.wall_count + 1, Outlook::wall_limit);
}

class WallSearch {
public:
    void run(const StepContext& context, const SlotList& list, Outlook* outlooks) {
        seekers_.clear(), visits_.clear();
        for (int32_t slot : list) {
            const Body& body = context.bodies[slot];
            const FilteredGraph& graph = *context.graphs[body.filter];
            const auto number = int32_t(seekers_.size());
            seekers_.push_back({&graph, &outlooks[size_t(slot) % run_length], context.agents[slot].point,
                                reach * body.radius, dearest_ground(graph, body, context.routes[slot]), number});
            visits_.push_back({number, body.polygon, -1, 0});
        }
        for (size_t first = 0, last; first < (last = visits_.size()); first = last) {
            find_edges(context.kernels, first, last);
            follow_edges(first, last);
        }
    }

private:
    void find_edges(const Kernels& kernels, size_t first, size_t last) {
        for (size_t count = 0; first < last; ++first) {
            const Seeker& seeker = seekers_[visits_[first].seeker];
            const Surface& surface = seeker.graph->surface;
            const Polygon& polygon = surface.polygons[visits_[first].polygon];
            const size_t room = count + size_t(polygon.last_edge - polygon.first_edge) + SlotList::spare;
            if (room > edges_.size()) edges_.resize(2 * room), gaps_squared_.resize(2 * room);
            count += kernels.find_near_edges(surface.edges.data(), polygon, seeker.point, seeker.reach, &edges_[count],
                                             &gaps_squared_[count]);
            visits_[first].found_end = count;
        }
    }

    void follow_edges(size_t first, size_t last) {
        for (size_t index = 0; first < last; ++first) {
            const Visit visit = visits_[first];
            Seeker& seeker = seekers_[visit.seeker];
            const Surface& surface = seeker.graph->surface;
            for (; index < visit.found_end; ++index) {
                const Edge& edge = surface.edges[edges_[index]];
                if (seeker.graph->cost_beyond(edge) >= seeker.dearest) {
                    if (orient(edge.a, edge.b, seeker.point) >= -1e-3 * edge.length)
                        keep_if_near(*seeker.outlook, {edge.a, edge.b, gaps_squared_[index], edges_[index]});
                } else if (!has_seen(seeker, edge.across)) {
                    visits_.push_back({visit.seeker, edge.across, seeker.last_visit, 0});
                    seeker.last_visit = int32_t(visits_.size() - 1);
                    prefetch(&surface.polygons[edge.across]);
                    for (int32_t beside : {-3, -1, 0, 1, 3})
                        prefetch(&surface.edges[std::min(size_t(edge.twin + beside), surface.edges.size() - 1)]);
                }
            }
        }
    }

    bool has_seen(const Seeker& seeker, int32_t polygon) const {
        int32_t visit = seeker.last_visit;
        while (visit >= 0 && visits_[visit].polygon != polygon) visit = visits_[visit].earlier;
        return visit >= 0;
    }

    std::vector<Seeker> seekers_;
    std::vector<Visit> visits_;
    std::vector<int32_t> edges_;
    std::vector<float> gaps_squared_;
};

}  // namespace

void find_walls(const StepContext& context, const SlotList& list, Outlook* outlooks) {
    SlotList crowded;  // With nobody near, the route alone keeps it clear of walls.
    for (int32_t slot : list) {
        Body& body = context.bodies[slot];
        body.walls[0] = body.walls[1] = -1, outlooks[size_t(slot) % run_length].wall_count = 0;
        crowded.add_if((body.near_count != 0) | ((body.neighbour_count != 0) & !context.graphs[body.filter]->uniform),
                       slot);
    }
    thread_local WallSearch search;
    search.run(context, crowded, outlooks);
    for (int32_t slot : crowded) {
        Body& body = context.bodies[slot];
        const Outlook& outlook = outlooks[size_t(slot) % run_length];
        for (int index = 0; index < 2; ++index) {
            const bool touches =
                (index < outlook.wall_count) & (outlook.walls[index].distance_squared < square(body.radius));
            body.walls[index] = touches ? outlook.walls[index].edge : -1;
        }
    }
}

}  // namespace navai
