// Seeing: frustums, rays, and a detection meter for each observer and target.
#pragma once

#include <map>

#include "crowd/body.h"
#include "level/scene.h"

namespace navai {

constexpr int stance_count = 3, sight_points = 3, track_limit = 4;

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

// What an observer knows of one target.
struct Track {
    double last_known[3];
    int32_t target, target_id;  // An id of zero is no track.
    float awareness, unseen_for;
    int32_t visible, clear_rays;
};

struct Memory {
    Track focus;  // A copy of the track that matters most. Its position outlasts it.
    Track tracks[track_limit];
    double sensed_at;
};

struct Sighting {
    float distance = 0;
    bool in_range = false, in_frustum = false, in_radius = false;

    bool in_view() const { return in_frustum || in_radius; }
};

Sighting frame(const Origin& origin, const Anatomy& anatomy, const Vision& vision, const Body& observer,
               const Body& target);

// A bit for each of the target's points that a ray reaches. It stops once `enough` have.
int cast_sight_rays(const Scene& scene, const Anatomy& anatomy, const Body& observer, const Body& target, int enough);

// For each team that is asked about, the living agents of the other teams.
class Enemies {
public:
    struct Side {
        std::vector<int32_t> slots;
        BoxTree tree;
    };

    Enemies(const Origin& origin, Bodies bodies, const int32_t* slots, size_t count);
    void include(const Origin& origin, Bodies bodies, int16_t team);
    const Side& of(int16_t team) const { return sides_.at(team); }

private:
    std::map<int16_t, Side> sides_;
};

struct Senses {
    const Scene& scene;
    const Anatomy& anatomy;
    const Vision& vision;
    Bodies bodies;
    const Enemies& enemies;

    // Brings an observer's memory up to `now`. True if a meter has just filled.
    bool sense(int32_t slot, Memory& memory, double now) const;
};

// The slot of the nearest enemy in a straight line, or -1.
int32_t nearest_enemy(const Origin& origin, Bodies bodies, const Enemies& enemies, const Body& body);

}  // namespace navai
