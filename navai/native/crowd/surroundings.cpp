// The neighbours and walls that an agent finds before each decision.
#include "crowd/kernels.h"

namespace navai {

void Walker::find_neighbours() {
    float range = search_range(body_);
    body_.neighbour_count = uint8_t(
        context_.kernels.find_nearest(context_, context_.grid, slot_, storey_height(), range, body_.neighbours));
    // In a throng the nearest few are all close by, so next time there is no need to look far.
    body_.search_range = std::max(range * (body_.neighbour_count == neighbour_limit ? 1.15f : 1.4f), 3 * body_.radius);
    if (context_.largest_radius > 0) add_large_neighbours(widest_search(body_));
}

// The nearest are then those whose bodies are, whatever their size.
void Walker::add_large_neighbours(float range) {
    int32_t slots[2 * neighbour_limit];
    std::pair<float, int32_t> ranked[2 * neighbour_limit];
    range += context_.largest_radius;
    int count = context_.kernels.find_nearest(context_, context_.large_grid, slot_, storey_height(), range, slots);
    if (!count) return;
    for (int index = 0, large = count; index < body_.neighbour_count; ++index)
        if (!std::count(slots, slots + large, body_.neighbours[index])) slots[count++] = body_.neighbours[index];
    for (int index = 0; index < count; ++index) {
        const NeighbourState& other = context_.agents[slots[index]];
        const std::pair entry{distance(other.point, point_) - other.radius, slots[index]};
        int place = index;
        for (; place > 0 && entry < ranked[place - 1]; --place) ranked[place] = ranked[place - 1];
        ranked[place] = entry;
    }
    body_.neighbour_count = uint8_t(std::min(count, neighbour_limit));
    for (int index = 0; index < body_.neighbour_count; ++index) body_.neighbours[index] = ranked[index].second;
}

// Ground that is much dearer than any on the next stretch of its route counts as a wall.
void Walker::find_walls(Outlook& outlook) {
    Outlook::Wall* walls = outlook.walls;
    int32_t& count = outlook.wall_count;
    body_.walls[0] = body_.walls[1] = -1, count = 0;
    if (!body_.near_count && (!body_.neighbour_count || graph_.uniform)) return;
    const float radius = body_.radius, reach = 3 * radius;
    float dearest = infinity;
    if (!graph_.uniform) {
        dearest = graph_.cost_of(body_.polygon);
        for (auto index = size_t(body_.next_portal); index < std::min(corridor_.size(), size_t(body_.next_portal) + 8);
             ++index)
            if (!corridor_[index].is_link())
                dearest = std::max(dearest, graph_.cost_beyond(surface_.edges[corridor_[index].index()]));
        dearest *= 1.5f;
    }
    thread_local std::vector<int32_t> seen;
    const auto visit = [&](Spot closest, const Edge& edge) {
        if (orient(edge.a, edge.b, point_) < -1e-3 * edge.length) return;
        const Outlook::Wall wall{edge.a, edge.b, length_squared(closest.point - point_),
                                 int32_t(&edge - surface_.edges.data())};
        int place = std::min(count, Outlook::wall_limit - 1);
        if (count == Outlook::wall_limit && walls[place].distance_squared <= wall.distance_squared) return;
        for (; place > 0 && walls[place - 1].distance_squared > wall.distance_squared; --place)
            walls[place] = walls[place - 1];
        walls[place] = wall, count = std::min(count + 1, Outlook::wall_limit);
    };
    for_each_wall(graph_, {body_.polygon, point_}, reach, seen, visit, dearest);
    for (int index = 0; index < std::min(count, 2); ++index)
        if (walls[index].distance_squared < square(radius)) body_.walls[index] = walls[index].edge;
}

}  // namespace navai
