#include "crowd/shortcuts.h"

namespace navai {
namespace {

// No less than what is left of a route. One with a link may be bettered from anywhere.
float most_left(const Surface& surface, const Body& body, const Corridor& corridor, Vec2 at) {
    float metres = 0;
    for (auto next = size_t(body.next_portal); next < corridor.size(); ++next) {
        if (corridor[next].is_link()) return infinity;
        const Edge& edge = surface.edges[corridor[next].index()];
        const Vec2 gate = closest_on_segment(at, edge.a, edge.b);
        metres += distance(at, gate), at = gate;
    }
    return metres + distance(at, body.end);
}

}  // namespace

void look_for_shortcuts(const Crowd& crowd, Bodies bodies, const std::vector<Box>& windows) {
    for (size_t slot = 0; slot < std::min(bodies.count, crowd.routes.size()); ++slot) {
        Body& body = bodies[slot];
        if (!body.id || body.polygon < 0 || !body.has_route || body.planning != Planning::none) continue;
        const float short_by = distance(body.end, body.planned_goal.flat());
        if (body.settled && short_by <= 0.1f * body.radius) continue;
        const Surface& surface = crowd.graph(body.filter).surface;
        const Vec3 position = body.ground(surface.origin);
        const float reach = most_left(surface, body, crowd.routes[slot], position.flat()) + 2 * short_by;
        for (const Box& window : windows)
            if (length(window.gap_to(position).flat()) + length(window.gap_to(body.planned_goal).flat()) <= reach)
                body.planning = Planning::refresh;
    }
}

}  // namespace navai
