#include "crowd/congestion.h"

#include <cstring>

namespace navai {
namespace {

constexpr float widest = 9;     // In radii: a passage with more room than this for agents' centres is no bottleneck.
constexpr float in_view = 70;   // In radii: how far ahead one is looked for.
constexpr float one_place = 8;  // In radii: narrow edges this close together are one bottleneck.
constexpr size_t portals_in_view = 40;
constexpr float ring_width = 2.5f;  // In radii.
constexpr float headway = 4;        // In radii: how far it could have walked while one agent in its file gets through.
constexpr float patience = 0.75f;   // The share of its own queue that it counts, so that it does not keep changing.
constexpr float blockage = 15;      // Metres for each second in which nobody in a queue has got nearer.
constexpr size_t most_tolls = 12;

// An edge may be short only because a tile's border has cut it, so the walls are measured too.
float width_at(const FilteredGraph& graph, int32_t edge, float most) {
    thread_local std::vector<int32_t> seen;
    const Edge& portal = graph.surface.edges[edge];
    const Vec2 middle = lerp(portal.a, portal.b, 0.5f), along = unit(portal.b - portal.a);
    float sides[2] = {most, most};
    for_each_wall(graph, {portal.across, middle}, most, seen, [&](Spot closest, const Edge& wall) {
        const Vec2 offset = closest.point - middle;
        const float across = dot(offset, along), range = length(offset);
        if (std::abs(across) > 0.5f * range && orient(wall.a, wall.b, middle) >= 0)
            sides[across > 0] = std::min(sides[across > 0], range);
    });
    return sides[0] + sides[1];
}

}  // namespace

Bottleneck find_bottleneck(const FilteredGraph& graph, const Body& body, const Corridor& corridor, Vec2 point) {
    Bottleneck found{};
    Vec2 first;
    float least = widest * body.radius;
    const size_t last = std::min(corridor.size(), size_t(body.next_portal) + portals_in_view);
    for (auto index = size_t(body.next_portal); index < last && !corridor[index].is_link(); ++index) {
        const Edge& edge = graph.surface.edges[corridor[index].index()];
        if (edge.length >= least) continue;
        const Vec2 middle = lerp(edge.a, edge.b, 0.5f);
        if (found.width ? distance(middle, first) > one_place * body.radius
                        : distance(middle, point) > in_view * body.radius)
            break;
        const float width = width_at(graph, corridor[index].index(), least);
        if (width >= least) continue;
        if (!found.width) first = middle;
        found = {raised(middle, graph.surface.rough_height(edge.across, middle)), std::max(width, 1e-3f)};
        least = 0.9f * width;
    }
    return found;
}

Toll toll_at(const Bottleneck& bottleneck, float radius, float metres) {
    return {bottleneck.middle, bottleneck.width + 2 * radius, metres};
}

void Congestion::count(Bodies bodies, const std::vector<NeighbourState>& agents, const std::vector<int32_t>& queuing) {
    constexpr size_t ahead = 16;
    size_t size = 16;
    while (size < 2 * queuing.size()) size *= 2;
    std::vector<int32_t> places(size, -1);  // A hash table of the queues' numbers.
    queues_.clear();
    for (size_t turn = 0; turn < queuing.size(); ++turn) {
        const int32_t slot = queuing[turn], later = queuing[std::min(turn + ahead, queuing.size() - 1)];
        prefetch(&bodies[later].radius), prefetch(&bodies[later].bottleneck), prefetch(&agents[later]);
        const Body& body = bodies[slot];
        const Vec3 middle = body.bottleneck.middle;
        uint32_t bits[3];
        std::memcpy(bits, &middle, sizeof bits);
        size_t place = goal_key_from(bits[0], bits[1], bits[2]) & (size - 1);
        while (places[place] >= 0 && !(queues_[places[place]].at.middle == middle)) place = (place + 1) & (size - 1);
        if (places[place] < 0) places[place] = int32_t(queues_.size()), queues_.push_back({body.bottleneck});
        Queue& queue = queues_[places[place]];
        const float ring = distance(agents[slot].point, middle.flat()) / (ring_width * body.radius);
        ++queue.by_distance[int(std::min(ring, float(rings - 1)))];
        if (ring < 3) queue.blocked_for = std::min(queue.blocked_for, std::max(body.blocked_for, body.stalled_for));
    }
}

void Congestion::tolls_for(const Body& body, Vec2 point, std::vector<Toll>& tolls) const {
    tolls.clear();
    size_t own = 0;
    for (const Queue& queue : queues_) {
        const float range = distance(point, queue.at.middle.flat());
        if (range > 2 * in_view * body.radius) continue;
        const bool joined = body.bottleneck.width && queue.at.middle == body.bottleneck.middle;
        float ahead = 0;
        for (int ring = 0; ring < rings; ++ring)
            ahead += float(queue.by_distance[ring]) *
                     (joined ? patience * clamp(range / (ring_width * body.radius) - float(ring), 0, 1) : 1);
        const float files = 1 + queue.at.width / (2 * body.radius);
        const float standing = queue.blocked_for < infinity ? std::max(queue.blocked_for - 1, 0.0f) : 0;
        tolls.push_back(toll_at(queue.at, body.radius, ahead * headway * body.radius / files + blockage * standing));
        if (joined) std::swap(tolls.front(), tolls.back()), own = 1;
    }
    if (tolls.size() > most_tolls) {
        std::stable_sort(tolls.begin() + ptrdiff_t(own), tolls.end(),
                         [](const Toll& a, const Toll& b) { return a.metres > b.metres; });
        tolls.resize(most_tolls);
    }
    if (body.shunned_for > 0) tolls.push_back(toll_at(body.shunned, body.radius, body.shunned_for));
}

}  // namespace navai
