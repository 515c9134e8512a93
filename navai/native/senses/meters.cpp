#include "senses/meters.h"

namespace navai {
namespace {

constexpr size_t most_glances = 48;   // New targets that one observer looks for at a time, nearest first.
constexpr size_t most_footsteps = 4;  // And those that it listens for.
constexpr float quiet_speed = 0.1f;
constexpr float clue_height = 0.2f;  // A clue is looked for this far above its point, which is likely on the floor.
constexpr int clue_stance = 1;

Track* hear(Memory& memory, const Report& report, float most_suspicion, double now) {
    Track* track = memory.find(report.target_id);
    if (!track && (track = memory.spare(now))) *track = Track::of(report.target, report.target_id);
    if (!track || track->visible) return nullptr;
    const float raised = std::min(std::max(track->awareness + report.rise, report.least), most_suspicion);
    track->awareness = std::max(track->awareness, raised);
    track->heard = true, track->heard_at = now, track->ally_is_nearer = report.ally_is_nearer;
    std::copy_n(report.position, 3, track->last_known);
    return track;
}

using Candidates = std::vector<std::pair<float, int32_t>>;  // Squared distances and slots.

void keep_nearest(Candidates& candidates, size_t most) {
    std::sort(candidates.begin(), candidates.end());
    candidates.resize(std::min(candidates.size(), most));
}

// One observer's turn.
class Turn {
public:
    // Given `wanted`, it lists its lines there and sees nothing, so that it goes on to look for all that it might.
    Turn(const Senses& senses, int32_t slot, Memory& memory, std::vector<SightLine>* wanted = nullptr)
        : senses_(senses),
          slot_(slot),
          wanted_(wanted),
          vision_(senses.vision),
          origin_(senses.scene.level->origin),
          observer_(senses.bodies[slot]),
          memory_(memory),
          eye_(origin_, senses.anatomy, observer_, memory_.pitch),
          now_(senses.now),
          last_turn_(memory_.sensed_at),
          elapsed_(float(now_ - last_turn_)) {}

    int take(const TargetGrid& targets) {
        memory_.sensed_before = last_turn_, memory_.sensed_at = now_;
        for (Track& track : memory_.tracks)
            if (track.target_id) update(track);
        thread_local Candidates framed, audible;
        gather(targets, framed, audible);
        look_for(framed);
        look_for_clues();
        if (!wanted_) listen_for(audible);

        Track& focus = memory_.focus;
        if (const Track& best = memory_.best(now_); best.target_id) focus = best;
        else focus.target_id = focus.visible = focus.clear_rays = 0, focus.awareness = 0, focus.unseen_for += elapsed_;
        return topped_;
    }

private:
    struct Glimpse {
        const double* position = nullptr;  // Null if nothing is seen.
        float distance = 0, range = 0, visibility = 1, top = 1;
        int rays = 0;
    };

    bool reaches(int32_t id, int index, Vec3 point) const {
        if (senses_.clear_lines) return senses_.clear_lines->contains({slot_, id, index});
        const bool clear = senses_.scene.clear(eye_.point, point, blocks_sight);
        if (clear && wanted_) wanted_->push_back({{slot_, id, index}, eye_.point, point});
        return clear && !wanted_;
    }

    Glimpse look_at(int32_t slot) const {
        const Body& target = senses_.bodies[slot];
        const Sighting sighting = frame(origin_, senses_.anatomy, vision_, eye_, target);
        if (!sighting.in_view()) return {};
        const int needed = int(vision_.rays_needed);
        int rays = 0;
        for (int index = 0; index < sight_points && rays < needed; ++index)
            rays += reaches(target.id, index, senses_.anatomy.point(origin_, target, index));
        if (rays < needed) return {};
        const float visibility = 1 - senses_.memories[slot].dimness;
        if (visibility <= 0) return {};
        return {target.position, sighting.distance, vision_.cones[target.stance].range, visibility, 1, rays};
    }

    Glimpse look_at(const Clue& clue) const {
        if (clue.found || clue.team != observer_.team || clue.visibility <= 0) return {};
        const Vision::Cone& cone = vision_.cones[clue_stance];
        const Vec3 base = origin_.to_local(clue.position), point = base + Vec3{0, clue_height, 0};
        const float range = distance(eye_.feet, base);
        const bool in_view = (range <= cone.range && eye_.frames(cone, point)) || eye_.touches(vision_, cone, point);
        if (!in_view || !reaches(clue_track_id(clue.id), 0, point)) return {};
        return {clue.position, range, cone.range, clue.visibility, senses_.hearing.most_suspicion, 1};
    }

    void see(Track& track, const Glimpse& glimpse) {
        const float farness = std::min(glimpse.distance / std::max(glimpse.range, 1e-6f), 1.0f);
        const float time = vision_.near_time + (vision_.far_time - vision_.near_time) * farness;
        const float before = track.awareness;
        track.awareness = std::min(before + elapsed_ * glimpse.visibility / time, glimpse.top);
        track.visible = true, track.clear_rays = glimpse.rays, track.unseen_for = 0;
        track.distance = glimpse.distance, track.ally_is_nearer = false;
        std::copy_n(glimpse.position, 3, track.last_known);
        if (before < 1 && track.awareness == glimpse.top) topped_ |= 1 << (&track - memory_.tracks);
    }

    void update(Track& track) {
        const Body* target = nullptr;
        Glimpse glimpse;
        if (track.target_id > 0) {
            target = senses_.bodies.find(track.target, track.target_id);
            if (!target || !target->alive || target->team == observer_.team) {
                track = {};
                return;
            }
            glimpse = look_at(track.target);
        } else {
            for (const Clue* clue = senses_.clues; clue != senses_.clues + senses_.clue_count; ++clue)
                if (clue_track_id(clue->id) == track.target_id) glimpse = look_at(*clue);
        }
        if (glimpse.position) return see(track, glimpse);

        track.visible = false, track.clear_rays = 0, track.distance = 0, track.unseen_for += elapsed_;
        if (target && track.unseen_for <= vision_.tracking_time + 1e-4f)
            std::copy_n(target->position, 3, track.last_known);
        const float unsensed_for = track.unsensed_for(now_);
        const float drained = clamp(unsensed_for - vision_.hold_time, 0, elapsed_) / vision_.drain_time;
        track.awareness = std::max(track.awareness - drained, 0.0f);
        if (track.awareness == 0 && unsensed_for >= vision_.memory_time) track = {};
    }

    // The track that something newly seen would take, and how near it must be to take it.
    std::pair<Track*, float> vacancy() const {
        if (Track* spare = memory_.spare(now_)) return {spare, infinity};
        const Track* best = &memory_.best(now_);
        Track* furthest = nullptr;
        for (Track& track : memory_.tracks)
            if (&track != best && (!furthest || track.distance > furthest->distance)) furthest = &track;
        return {furthest, crowding_share * furthest->distance};
    }

    void begin_track(int32_t slot, int32_t id, const Glimpse& glimpse) {
        const auto [track, within] = vacancy();
        if (!glimpse.position || glimpse.distance >= within) return;
        topped_ &= ~(1 << (track - memory_.tracks));
        *track = Track::of(slot, id);
        see(*track, glimpse);
    }

    // Lists those that might be seen or heard, by tests that need nothing but the grid.
    void gather(const TargetGrid& targets, Candidates& framed, Candidates& audible) const {
        framed.clear(), audible.clear();
        const float within = vacancy().second, reach = std::min(senses_.reach(targets.stances), within);
        targets.near(eye_.feet, reach, [&](const Target& target) {
            const Vec3 offset = target.feet - eye_.feet;
            const float squared = dot(offset, offset), flat = length_squared(offset.flat());
            if (flat > square(reach) || target.team == observer_.team) return;
            if (squared < square(senses_.hearing.footsteps[target.stance])) audible.emplace_back(squared, target.slot);
            const Vision::Cone& cone = vision_.cones[target.stance];
            const bool ahead = eye_.rise != 0 || std::abs(cross(eye_.facing, offset.flat())) <=
                                                     dot(eye_.facing, offset.flat()) * cone.tan_half_width;
            if ((ahead || flat <= square(cone.radius)) && !memory_.find(target.id))
                framed.emplace_back(squared, target.slot);
        });
    }

    void look_for(Candidates& framed) {
        keep_nearest(framed, most_glances);
        for (const auto& [squared, slot] : framed) {
            if (squared >= square(vacancy().second)) return;
            begin_track(slot, senses_.bodies[slot].id, look_at(slot));
        }
    }

    void look_for_clues() {
        const auto look = [&](const Clue& clue) {
            if (const int32_t id = clue_track_id(clue.id); !memory_.find(id))
                if (const Glimpse glimpse = look_at(clue); glimpse.position) begin_track(0, id, glimpse);
        };
        if (!senses_.clue_grid) {
            std::for_each(senses_.clues, senses_.clues + senses_.clue_count, look);
            return;
        }
        thread_local std::vector<int32_t> rows;
        rows.clear();
        senses_.clue_grid->near(eye_.feet, senses_.clue_reach(), [&](const Target& clue) {
            if (clue.team == observer_.team) rows.push_back(clue.slot);
        });
        std::sort(rows.begin(), rows.end());
        for (const int32_t row : rows) look(senses_.clues[row]);
    }

    void listen_for(Candidates& audible) {
        const auto silent_or_seen = [&](const auto& candidate) {
            const Body& target = senses_.bodies[candidate.second];
            const Track* track = memory_.find(target.id);
            const bool moving = target.external ? senses_.memories[candidate.second].moved_at > last_turn_
                                                : length_squared(target.velocity.flat()) > square(quiet_speed);
            return !moving || (track && track->visible);
        };
        audible.erase(std::remove_if(audible.begin(), audible.end(), silent_or_seen), audible.end());
        keep_nearest(audible, most_footsteps);
        const Hearing& hearing = senses_.hearing;
        for (const auto& [squared, slot] : audible) {
            const Body& target = senses_.bodies[slot];
            float walk = infinity;
            senses_.acoustics.measure(senses_.scene, origin_.to_local(target.position),
                                      hearing.footsteps[target.stance], hearing.through_door, &eye_.feet, 1, &walk);
            const Report report{target.position, slot, target.id, elapsed_ / hearing.footstep_time, 0, false};
            if (walk < infinity) hear(memory_, report, hearing.most_suspicion, now_);
        }
    }

    const Senses& senses_;
    const int32_t slot_;
    std::vector<SightLine>* const wanted_;
    const Vision& vision_;
    const Origin& origin_;
    const Body& observer_;
    Memory& memory_;
    const Eye eye_;
    const double now_, last_turn_;
    const float elapsed_;
    int topped_ = 0;
};

}  // namespace

void take_report(Memory& memory, Report report, float most_suspicion, double now) {
    // Suspicion carries over, or a meter that is still draining would keep the attention from what is new.
    for (const Track& track : memory.tracks)
        if (!track.visible) report.least = std::max(report.least, track.awareness);
    if (hear(memory, report, most_suspicion, now)) memory.focus = memory.best(now);
}

float Senses::reach(const bool (&stances)[stance_count]) const {
    float most = 0;
    for (int stance = 0; stance < stance_count; ++stance)
        if (stances[stance])
            most = std::max({most, vision.cones[stance].range, vision.cones[stance].radius, hearing.footsteps[stance]});
    return most;
}

float Senses::clue_reach() const {
    const Vision::Cone& cone = vision.cones[clue_stance];
    return std::max(cone.range, cone.radius) * 1.01f + 0.1f;  // With room for rounding.
}

TargetGrid Senses::grid_of_clues() const {
    std::vector<Target> unfound;
    for (size_t row = 0; row < clue_count; ++row)
        if (const Clue& clue = clues[row]; !clue.found)
            unfound.push_back(
                {scene.level->origin.to_local(clue.position), int32_t(row), clue.id, 0, int16_t(clue.team)});
    return {unfound, clue_reach()};
}

void Senses::watch_feet(const TargetGrid& targets) const {
    const Origin& origin = scene.level->origin;
    for (const Target& target : targets.all) {
        const Body& body = bodies[target.slot];
        Memory& memory = memories[target.slot];
        // The margin keeps the tremor of a physics engine quiet.
        if (!body.external || distance(target.feet, origin.to_local(memory.stood_at)) < 0.01f) continue;
        std::copy_n(body.position, 3, memory.stood_at);
        memory.moved_at = now;
    }
}

int Senses::sense(int32_t slot, const TargetGrid& targets) const {
    return Turn(*this, slot, memories[slot]).take(targets);
}

std::vector<SightLine> Senses::sight_lines(int32_t slot, const TargetGrid& targets) const {
    std::vector<SightLine> lines;
    Memory copy = memories[slot];
    Turn(*this, slot, copy, &lines).take(targets);
    return lines;
}

}  // namespace navai
