// Seeing: frustums and rays.
#pragma once

#include <map>

#include "crowd/body.h"
#include "level/scene.h"

namespace navai {

constexpr int stance_count = 3, sight_points = 3;

// One behaviour's settings. Python fills it as an array of floats.
struct Vision {
    struct Cone {
        float tan_half_width, tan_half_height, range, radius;
    } cones[stance_count];  // By the target's stance.
    float radius_height, rays_needed;
    float near_time, far_time, drain_time, hold_time, tracking_time, memory_time;
};

// Where eyes and rays are, as shares of an agent's height.
struct Anatomy {
    float stances[stance_count], points[sight_points];  // The first point is the eye.

    Vec3 point(const Origin& origin, const Body& body, int index) const {
        return origin.to_local(body.position) + Vec3{0, body.height * stances[body.stance] * points[index], 0};
    }
};

// Where an observer looks from, and which way.
struct Eye {
    Vec3 feet, point;
    Vec2 facing;
    float run = 1, rise = 0;  // The cosine and sine of its pitch.

    Eye(const Origin& origin, const Anatomy& anatomy, const Body& body, float pitch)
        : feet(origin.to_local(body.position)), point(anatomy.point(origin, body, 0)), facing(body.facing.flat()) {
        constexpr float radians_per_degree = 0.01745329252f;
        if (pitch != 0) run = std::cos(pitch * radians_per_degree), rise = std::sin(pitch * radians_per_degree);
    }

    // Whether a point is within a frustum's angles.
    bool frames(const Vision::Cone& cone, Vec3 other) const {
        const Vec3 offset = other - point;
        const float level = dot(offset.flat(), facing), ahead = level * run + offset.y * rise;
        return std::abs(cross(facing, offset.flat())) <= ahead * cone.tan_half_width &&
               std::abs(offset.y * run - level * rise) <= ahead * cone.tan_half_height;
    }

    // Whether a point is within the radius.
    bool touches(const Vision& vision, const Vision::Cone& cone, Vec3 other) const {
        return length_squared((other - point).flat()) <= square(cone.radius) && other.y >= feet.y &&
               other.y <= feet.y + vision.radius_height;
    }
};

struct Sighting {
    float distance = 0;
    bool in_range = false, in_frustum = false, in_radius = false;

    bool in_view() const { return in_frustum || in_radius; }
};

Sighting frame(const Origin& origin, const Anatomy& anatomy, const Vision& vision, const Eye& eye, const Body& target);

inline int count_bits(int bits) { return (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1); }

// A bit for each of the target's `allowed` points that a ray reaches. It stops once `enough` have.
int cast_sight_rays(const Scene& scene, const Anatomy& anatomy, const Body& observer, const Body& target, int enough,
                    int allowed = 7);

// The bits of an answer to "can it see that one?". The lowest three are the rays to the head, chest and waist.
namespace SightCheck {
constexpr uint8_t rays = 7, in_range = 8, in_frustum = 16, in_radius = 32, line_of_sight = 64, visible = 128;
}

// Gives the `wanted` bits, and casts no ray that they can do without. Only the rays in `allowed` can be clear.
uint8_t check_sight(const Scene& scene, const Anatomy& anatomy, const Vision& vision, const Body& observer, float pitch,
                    const Body& target, float dimness, uint8_t wanted, uint8_t allowed);

// For each team that is asked about, the living agents of the other teams.
constexpr int16_t no_team = -1;

class Enemies {
public:
    // `teams` has an entry for each agent that will ask.
    Enemies(const Origin& origin, Bodies bodies, const std::vector<int16_t>& teams);

    // The slot of the nearest enemy in a straight line, or -1. Of two that are equally near, it is the lower.
    int32_t nearest_to(const Body& body) const;

private:
    struct Side {
        std::vector<int32_t> slots;
        BoxTree tree;
    };

    Side all_but(int16_t team) const;

    const Origin& origin_;
    const Bodies bodies_;
    std::map<int16_t, Side> sides_;  // Empty for a few askers, since a pass each costs less than a tree.
};

}  // namespace navai
