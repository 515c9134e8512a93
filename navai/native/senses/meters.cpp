#include "senses/meters.h"

#include <utility>

namespace navai {
namespace {

constexpr int most_footsteps = 4;  // An observer hears the nearest few on each turn.
constexpr float footing = 0.3f;    // Feet that are further than this from any floor make no sound.
constexpr float afresh = 1;        // Seconds without it, after which a sight or a sound is news again.
constexpr float quiet_speed = 0.1f;
constexpr float clue_height = 0.2f;  // A clue is looked for this far above its point, which is likely on the floor.
constexpr int clue_stance = 1;

bool hear(Tracks& tracks, const Report& report, float most_suspicion, double now) {
    Track* track = tracks.find(report.target_id);
    if (!track) track = &tracks.add(report.target, report.target_id);
    if (report.mark) track->marked = report.mark;
    if (track->visible && !report.felt) return false;
    const float raised = std::min(std::max(track->awareness + report.rise, report.least), most_suspicion);
    track->awareness = std::max(track->awareness, raised);
    track->heard = true, track->heard_at = now, track->ally_is_nearer = report.ally_is_nearer;
    std::copy_n(report.position, 3, track->last_known);
    tracks.tidy();
    return true;
}

void lose_focus(Track& focus, float elapsed) {
    focus.target_id = focus.visible = focus.clear_rays = 0, focus.awareness = 0, focus.unseen_for += elapsed;
}

// Whether an observer has nothing in mind, and nothing within reach of its senses. Most of a large crowd are so.
bool is_undisturbed(const Senses& senses, int32_t slot, const TargetGrid& targets) {
    bool any = senses.clue_count || !senses.extra.lists[slot].empty();
    for (const Track& track : senses.memories[slot].tracks) any |= track.target_id != 0;
    if (any) return false;
    const Vec3 feet = senses.scene.level->origin.to_local(senses.bodies[slot].position);
    const float reach = senses.reach(targets.stances);
    return !targets.any_near(feet, reach);
}

using Candidates = std::vector<std::pair<float, int32_t>>;  // Squared distances and slots.

// One observer's turn.
class Turn {
public:
    // Given `wanted`, it lists its lines there and sees nothing, so that it goes on to look for all that it might.
    Turn(const Senses& senses, int32_t slot, Memory& memory, std::vector<Track>& extra,
         std::vector<SightLine>* wanted = nullptr)
        : senses_(senses),
          slot_(slot),
          wanted_(wanted),
          vision_(senses.vision),
          origin_(senses.scene.level->origin),
          observer_(senses.bodies[slot]),
          memory_(memory),
          tracks_(memory, extra),
          eye_(senses.scene, senses.anatomy, senses.bodies, observer_, memory_),
          now_(senses.now),
          last_turn_(memory_.sensed_at),
          elapsed_(float(now_ - last_turn_)) {}

    std::vector<News> take(const TargetGrid& targets) {
        memory_.sensed_before = last_turn_, memory_.sensed_at = now_;
        tracks_.for_each([&](Track& track) { update(track); });
        tracks_.drop_emptied();
        thread_local Candidates framed, audible;
        gather(targets, framed, audible);
        look_for(framed);
        look_for_clues();
        tracks_.tidy();
        if (!wanted_) listen_for(audible);

        if (const Track* best = tracks_.best(now_)) memory_.focus = *best;
        else lose_focus(memory_.focus, elapsed_);
        return std::move(news_);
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
        if (track.unseen_for > afresh) news_.push_back({track.target, track.target_id, News::seen});
        track.awareness = std::min(before + elapsed_ * glimpse.visibility / time, glimpse.top);
        track.visible = true, track.clear_rays = glimpse.rays, track.unseen_for = 0;
        track.distance = glimpse.distance, track.ally_is_nearer = false;
        std::copy_n(glimpse.position, 3, track.last_known);
        if (before < 1 && track.awareness == glimpse.top) {
            news_.push_back({track.target, track.target_id, News::topped});
            if (track.target_id > 0) track.marked = int16_t(senses_.bodies[track.target].team + 1);
        }
    }

    // Clues are listed in order of id, unless a file has it otherwise.
    const Clue* clue_of(const Track& track) const {
        if (track.target_id == unknown_source) return nullptr;
        const int32_t id = unknown_source - track.target_id;
        const Clue *const first = senses_.clues, *const last = first + senses_.clue_count;
        const Clue* clue = std::partition_point(first, last, [&](const Clue& each) { return each.id < id; });
        if (clue == last || clue->id != id)
            clue = std::find_if(first, last, [&](const Clue& each) { return each.id == id; });
        return clue == last ? nullptr : clue;
    }

    void update(Track& track) {
        const Body* target = nullptr;
        Glimpse glimpse;
        if (track.target_id > 0) {
            target = senses_.bodies.find(track.target, track.target_id);
            const Relation truly =
                target ? senses_.relations.between(observer_.team, target->team) : Relation::friendly;
            const bool known =
                truly != Relation::friendly &&
                (track.marked == target->team + 1 || senses_.relations.takes_for_enemy(observer_.team, *target));
            if ((!known && truly != Relation::hostile) || !target->alive) {
                track = {};
                return;
            }
            if (known) glimpse = look_at(track.target);  // Otherwise its disguise holds, and the meter drains.
        } else if (const Clue* clue = clue_of(track)) {
            glimpse = look_at(*clue);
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

    void begin_track(int32_t slot, int32_t id, const Glimpse& glimpse) {
        if (glimpse.position) see(tracks_.add(slot, id), glimpse);
    }

    // Lists those that might be seen or heard, by tests that need nothing but the grid.
    void gather(const TargetGrid& targets, Candidates& framed, Candidates& audible) const {
        framed.clear(), audible.clear();
        const float reach = senses_.reach(targets.stances);
        targets.near(eye_.feet, reach, [&](const Target& target) {
            const Vec3 offset = target.feet - eye_.feet;
            const float squared = dot(offset, offset), flat = length_squared(offset.flat());
            if (flat > square(reach) ||
                !senses_.relations.takes_for_enemy(observer_.team, target.team, target.apparent_team))
                return;
            if (squared < square(senses_.hearing.footsteps[target.stance])) audible.emplace_back(squared, target.slot);
            const Vision::Cone& cone = vision_.cones[target.stance];
            const bool ahead = eye_.rise != 0 || std::abs(cross(eye_.facing, offset.flat())) <=
                                                     dot(eye_.facing, offset.flat()) * cone.tan_half_width;
            if ((ahead || flat <= square(cone.radius)) && !tracks_.find(target.id))
                framed.emplace_back(squared, target.slot);
        });
    }

    void look_for(Candidates& framed) {
        std::sort(framed.begin(), framed.end());
        for (const auto& [squared, slot] : framed) begin_track(slot, senses_.bodies[slot].id, look_at(slot));
    }

    void look_for_clues() {
        const auto look = [&](const Clue& clue) {
            if (const int32_t id = clue_track_id(clue.id); !tracks_.find(id)) begin_track(0, id, look_at(clue));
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

    // To hover, ride, climb, jump or fall is not to walk.
    bool is_walking(int32_t slot) const {
        const Body& body = senses_.bodies[slot];
        if (body.altitude > 0) return false;
        if (!body.external) return !body.link && length_squared(body.velocity.flat()) > square(quiet_speed);
        if (senses_.memories[slot].moved_at <= last_turn_) return false;
        // On a stair or an edge, only the rim of a body may be supported.
        const Vec3 ankle = origin_.to_local(body.position) + Vec3{0, footing, 0};
        for (const Vec2 side : {Vec2{0, 0}, Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}}) {
            const Vec3 from = ankle + raised(side * body.radius, 0);
            if (!senses_.scene.clear(from, from - Vec3{0, 2 * footing, 0}, blocks_bodies)) return true;
        }
        return false;
    }

    void listen_for(Candidates& audible) {
        std::sort(audible.begin(), audible.end());
        const Hearing& hearing = senses_.hearing;
        const Listener listener = Listener::of(origin_, observer_, senses_.anatomy);
        int heard = 0;
        for (const auto& [squared, slot] : audible) {
            const Body& target = senses_.bodies[slot];
            const Track* track = tracks_.find(target.id);
            if ((track && track->visible) || !is_walking(slot)) continue;
            const bool is_news = !track || !track->heard || now_ - track->heard_at > afresh;
            float way = infinity;
            senses_.acoustics.measure(senses_.scene, origin_.to_local(target.position),
                                      hearing.footsteps[target.stance], hearing.through_door, &listener, 1, &way);
            const Report report{target.position, slot, target.id, elapsed_ / hearing.footstep_time, 0, false};
            if (way == infinity || !hear(tracks_, report, hearing.most_suspicion, now_)) continue;
            if (is_news) news_.push_back({slot, target.id, News::heard});
            if (++heard == most_footsteps) return;
        }
    }

    const Senses& senses_;
    const int32_t slot_;
    std::vector<SightLine>* const wanted_;
    const Vision& vision_;
    const Origin& origin_;
    const Body& observer_;
    Memory& memory_;
    Tracks tracks_;
    const Eye eye_;
    const double now_, last_turn_;
    const float elapsed_;
    std::vector<News> news_;
};

}  // namespace

void take_report(Memory& memory, std::vector<Track>& extra, Report report, float most_suspicion, double now) {
    Tracks tracks(memory, extra);
    // Suspicion carries over, or a meter that is still draining would keep the attention from what is new.
    tracks.for_each([&](const Track& track) {
        if (!track.visible) report.least = std::max(report.least, track.awareness);
    });
    if (hear(tracks, report, most_suspicion, now)) memory.focus = *tracks.best(now);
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
        // The margin keeps the tremor of a physics engine quiet. To go straight up or down takes no steps.
        if (!body.external || distance(target.feet.flat(), origin.to_local(memory.stood_at).flat()) < 0.01f) continue;
        std::copy_n(body.position, 3, memory.stood_at);
        memory.moved_at = now;
    }
}

std::vector<News> Senses::sense(int32_t slot, const TargetGrid& targets) const {
    Memory& memory = memories[slot];
    if (!is_undisturbed(*this, slot, targets)) return Turn(*this, slot, memory, extra.lists[slot]).take(targets);
    lose_focus(memory.focus, float(now - memory.sensed_at));
    memory.sensed_before = std::exchange(memory.sensed_at, now);
    return {};
}

std::vector<SightLine> Senses::sight_lines(int32_t slot, const TargetGrid& targets) const {
    std::vector<SightLine> lines;
    Memory copy = memories[slot];
    std::vector<Track> more = extra.lists[slot];
    Turn(*this, slot, copy, more, &lines).take(targets);
    return lines;
}

}  // namespace navai
