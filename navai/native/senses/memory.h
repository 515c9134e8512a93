// What an observer knows. Python owns the array of these, and reads and writes it as numpy columns.
#pragma once

#include <tuple>

#include "crowd/body.h"

namespace navai {

constexpr int tracks_in_memory = 4;  // Few observers need more, and those go in `ExtraTracks`.

// A track's `target_id` is an agent's id, zero for no track, or one of these.
constexpr int32_t unknown_source = -1;
constexpr int32_t clue_track_id(int32_t clue) { return unknown_source - clue; }

// What an observer knows of one target.
struct Track {
    double last_known[3];
    double heard_at;  // It means nothing unless `heard` is set.
    int32_t target, target_id;
    float awareness, unseen_for;
    float distance;  // While it is visible.
    int32_t visible, clear_rays;
    int8_t heard, ally_is_nearer;
    int16_t marked;  // One more than its target's team, once it knows that one for an enemy whatever it looks like.

    static Track of(int32_t target, int32_t target_id) {
        Track track{};
        track.target = target, track.target_id = target_id, track.unseen_for = infinity;
        return track;
    }

    const Body* living_target(Bodies bodies) const {
        const Body* body = bodies.find(target, target_id);
        return body && body->alive ? body : nullptr;
    }

    float unsensed_for(double now) const { return heard ? std::min(unseen_for, float(now - heard_at)) : unseen_for; }

    bool matters_more_than(const Track& other, double now) const {
        return std::tuple(awareness, visible, -unsensed_for(now), -distance) >
               std::tuple(other.awareness, other.visible, -other.unsensed_for(now), -other.distance);
    }
};

// Zero is the default of every field, which is what a snapshot from before the field restores.
struct Memory {
    Track focus;  // A copy of the track that matters most. Its position outlasts it.
    Track tracks[tracks_in_memory];
    double sensed_at, sensed_before;  // The times of its last two turns.
    double stood_at[3], moved_at;     // Of an agent that the host moves, for its footsteps.
    float dimness;                    // One less its visibility to others.
    float pitch;                      // Degrees that it looks up.

    // Whether it saw its focus on its last turn, or has heard of it since the turn before.
    bool just_sensed() const {
        return focus.visible || (focus.heard && focus.target_id && focus.heard_at >= sensed_before);
    }
};

}  // namespace navai
