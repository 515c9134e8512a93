// Going round bodies that will not make way, by keeping to their outline (Lumelsky and Stepanov's bug algorithm).
// Looking ahead cannot do it, since it never turns away from the goal, and so ends in the notch between two of them.
#include "crowd/walker.h"

namespace navai {
namespace {

constexpr int turns = 12;  // In half a circle.
constexpr float cosine = 0.96592583f, sine = 0.25881905f;
constexpr int8_t gave_up = 3;

}  // namespace

// True if it has chosen the preferred velocity.
bool Walker::skirt(float clear_ahead) {
    const float speed = length(body_.preferred), radius = body_.radius;
    if (!body_.skirting && (!body_.near_count || dot(body_.velocity.flat(), body_.heading) > 0.5f * speed))
        return false;
    const auto blocked = [&](Vec2 direction, float reach) {
        for (int index = 0; index < body_.neighbour_count; ++index) {
            const NeighbourState* other = neighbour(index);
            if (!other || !other->has(NeighbourState::fixed) || dot(other->point - point_, direction) <= 0) continue;
            const float touching = radius + other->radius;
            if (body_.on_last_leg && distance(other->point, body_.end) < touching) continue;
            if (distance(other->point, closest_on_segment(other->point, point_, point_ + direction * reach)) < touching)
                return true;
        }
        return false;
    };
    if (!blocked(body_.heading, std::min(clear_ahead, (body_.skirting ? 4 : 1) * radius))) {
        body_.skirting = 0;
        return false;
    }
    // How far it must turn to that side, and the direction then. It is more than `turns` if a wall is in the way.
    const auto way_round = [&](float side) {
        Vec2 direction = body_.heading;
        int turn = 0;
        do direction = direction * cosine + left_of(direction) * (side * sine);
        while (++turn <= turns && blocked(direction, 2 * radius));
        const bool open = walk(graph_, {body_.polygon, point_}, {-1, point_ + direction * radius}).arrived;
        return std::pair(open ? turn : turns + 1, direction);
    };
    if (!body_.skirting) body_.skirting = way_round(1).first < way_round(-1).first ? 1 : -1;
    while (body_.skirting != gave_up) {
        const auto [turn, direction] = way_round(body_.skirting > 0 ? 1.0f : -1.0f);
        if (turn <= turns) {
            body_.preferred = direction * speed;
            return true;
        }
        body_.skirting = std::abs(body_.skirting) == 1 ? int8_t(-2 * body_.skirting) : gave_up;
    }
    return false;
}

}  // namespace navai
