// Taking in where a host's physics has really left an agent.
#include "crowd/walker.h"

namespace navai {

void Crowd::correct(Bodies bodies, int32_t slot, Vec3 point) {
    constexpr float longest_slide = 10;  // In radii. Anything further is a jump, and the old route is no use.
    Body& body = bodies[slot];
    const FilteredGraph& ground = graph(body.filter);
    const Surface& mesh = ground.surface;
    const float radius = mesh.layout.agent_radius;
    routes.resize(std::max(routes.size(), bodies.count));

    point.y -= body.altitude;
    Vec3 position = body.ground(mesh.origin);
    const bool slides = body.polygon >= 0 && distance(position.flat(), point.flat()) <= longest_slide * radius;
    if (slides) {
        const Spot spot = slide(ground, {body.polygon, position.flat()}, (point - position).flat(),
                                [&](int32_t edge) { note_crossing(mesh, body, routes[slot], edge); });
        position = mesh.ground(spot.polygon, spot.point).point;
        body.polygon = spot.polygon, body.clearance = 0;
        body.set_ground(mesh.origin, position);
    }
    // A body that is in the air, or pressed to a wall, is as near to where it slid as to any other ground.
    const float gap = distance(position, point);
    if (gap <= radius) return;
    // One that has been pushed into a wall does not come out on its far side.
    const bool beside = slides && std::abs(point.y - position.y) <= mesh.layout.storey_gap();
    const Place place = (beside ? nearest_in_view : nearest)(ground, point, Snap::usual(mesh.layout));
    if (place && distance(place.point, point) < gap - 0.5f * radius) put(bodies, slot, place);
}

}  // namespace navai
