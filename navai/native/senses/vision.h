// Seeing: frustums and rays.
#pragma once

#include <map>
#include <optional>

#include "crowd/body.h"
#include "level/scene.h"
#include "senses/memory.h"
#include "senses/relations.h"
#include "support/portable.h"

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

// Where an observer looks from, and which way. Its gaze stretches its frustum up or down, to where it would be if it
// were tilted along the slope ahead, or at what the observer is attending to.
class Eye {
public:
    struct Gaze {
        float lowest, highest;  // Radians up.
    };

    Vec3 feet, point;
    Vec2 facing;
    float run = 1, rise = 0;  // The cosine and sine of its pitch.

    Eye(const Scene& scene, const Anatomy& anatomy, Bodies bodies, const Body& body, const Memory& memory)
        : feet(scene.level->origin.to_local(body.position)),
          point(anatomy.point(scene.level->origin, body, 0)),
          facing(body.facing.flat()),
          scene_(scene),
          anatomy_(anatomy),
          bodies_(bodies),
          body_(body),
          memory_(memory) {
        if (memory.pitch != 0) run = portable::cos(pitch()), rise = portable::sin(pitch());
    }

    // Whether a point is within a frustum's angles.
    bool frames(const Vision::Cone& cone, Vec3 other) const {
        const Vec3 offset = other - point;
        const float level = dot(offset.flat(), facing), ahead = level * run + offset.y * rise;
        const float aside = std::abs(cross(facing, offset.flat()));
        if (aside <= ahead * cone.tan_half_width &&
            std::abs(offset.y * run - level * rise) <= ahead * cone.tan_half_height)
            return true;
        if (aside > level * cone.tan_half_width) return false;
        const auto [lowest, highest] = gaze();
        if (lowest == highest) return false;
        const float angle = portable::atan2(offset.y, level), half = portable::atan2(cone.tan_half_height, 1.0f);
        return angle >= lowest - half && angle <= highest + half;
    }

    // It takes rays, so it is worked out only for something that is above or below the frustum.
    Gaze gaze() const { return gaze_ ? *gaze_ : *(gaze_ = find_gaze()); }

    // Whether a point is within the radius.
    bool touches(const Vision& vision, const Vision::Cone& cone, Vec3 other) const {
        return length_squared((other - point).flat()) <= square(cone.radius) && other.y >= feet.y - body_.altitude &&
               other.y <= feet.y + vision.radius_height;
    }

private:
    float pitch() const { return memory_.pitch * 0.01745329252f; }
    Gaze find_gaze() const;

    const Scene& scene_;
    const Anatomy& anatomy_;
    Bodies bodies_;
    const Body& body_;
    const Memory& memory_;
    mutable std::optional<Gaze> gaze_;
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
uint8_t check_sight(const Scene& scene, const Anatomy& anatomy, const Vision& vision, const Body& observer,
                    const Eye& eye, const Body& target, float dimness, uint8_t wanted, uint8_t allowed);

// For each team that is asked about, the living agents that it takes for enemies.
class Enemies {
public:
    // `teams` has an entry for each agent that will ask.
    Enemies(const Origin& origin, const Relations& relations, Bodies bodies, const std::vector<int16_t>& teams);

    // The slot of the nearest enemy in a straight line, or -1. Of two that are equally near, it is the lower.
    int32_t nearest_to(const Body& body) const;

    // Visits the slots of at least those enemies for which `bound(straight distance)` is under `best`, which `visit`
    // may lower.
    template <class Bound, class Visit>
    void search(const Body& body, const float& best, Bound bound, Visit visit) const {
        const auto offer = [&](int32_t slot) {
            if (const Body& other = bodies_[slot]; other.alive && relations_.takes_for_enemy(body.team, other))
                visit(slot);
        };
        if (sides_.empty()) {
            for (size_t slot = 0; slot < bodies_.count; ++slot) offer(int32_t(slot));
            return;
        }
        const auto own = sides_.find(body.team);
        const Side& side = (own == sides_.end() ? sides_.find(no_team) : own)->second;
        const Vec3 feet = origin_.to_local(body.position);
        side.tree.search(
            best, [&](const Box& box) { return bound(length(box.gap_to(feet))); },
            [&](int32_t index) { offer(side.slots[index]); });
    }

private:
    struct Side {
        std::vector<int32_t> slots;
        BoxTree tree;
    };

    Side enemies_of(Hostility hostility) const;

    const Origin& origin_;
    const Relations& relations_;
    const Bodies bodies_;
    std::map<int16_t, Side> sides_;  // Empty for a few askers, since a pass each costs less than a tree.
};

}  // namespace navai
