#include "senses/choice.h"

#include <optional>
#include <unordered_map>

#include "mesh/nearest.h"
#include "route/find_route.h"
#include "route/search.h"
#include "support/parallel.h"
#include "support/random.h"

namespace navai {
namespace {

// Another enemy takes the place of the one that is kept only at this share of its distance, less the margin.
constexpr float switching_share = 0.75f, switching_margin = 0.5f;
constexpr float closing_share = 0.6f;  // The choice is weighed early if the nearest enemy has come this much nearer.
constexpr float wait_per_metre = 0.1f, shortest_wait = 0.5f, longest_wait = 8;  // Seconds between weighings.
constexpr double grudge_time = 10;
constexpr double resolve_time = 2.5;  // Seconds for which it does not go back to an enemy that it has turned from.
constexpr float like_awareness = 0.1f, like_time = 1;  // Tracks that differ by less than these are as pressing.
constexpr float arms_length = 0.4f;
constexpr int64_t work_per_call = 2000, work_per_look = 4;  // In nodes of a search.
constexpr int most_routes = 4;                              // After that, one search that spreads serves for all.

using Candidates = std::vector<std::pair<float, int32_t>>;  // Straight distances and slots.

float to_beat(float kept) { return switching_share * kept - switching_margin; }

class Judge {
public:
    explicit Judge(const Battlefield& field)
        : field_(field), bodies_(field.bodies), origin_(field.scene.level->origin) {}

    void choose(std::vector<Chooser>& choosers, int threads) {
        std::vector<std::pair<int32_t, int32_t>> kept(choosers.size());
        for (size_t row = 0; row < kept.size(); ++row)
            kept[row] = {choosers[row].choice.enemy, choosers[row].choice.enemy_id};
        choose_afresh(choosers, threads);
        for (size_t row = 0; row < kept.size(); ++row) keep_resolve(choosers[row], kept[row].first, kept[row].second);
    }

private:
    void choose_afresh(std::vector<Chooser>& choosers, int threads) {
        std::vector<Chooser*> open;
        for (Chooser& chooser : choosers)
            if (!is_plain(chooser)) open.push_back(&chooser);
        std::vector<int16_t> teams;
        for (const Chooser* chooser : open)
            if (!has_target(*chooser)) teams.push_back(bodies_[chooser->slot].team);
        enemies_.emplace(origin_, field_.relations, bodies_, teams);
        std::vector<uint8_t> due(open.size());
        parallel_for(open.size(), 512, threads, [&](size_t row) { due[row] = is_due(*open[row]); });

        // Ties are shuffled, so that nobody is passed over for ever when the choices are not written back.
        std::vector<std::tuple<double, uint64_t, size_t>> waiting;
        for (size_t row = 0; row < open.size(); ++row)
            if (due[row])
                waiting.emplace_back(-open[row]->choice.weighed_at,
                                     Random(uint64_t(field_.now * 1024), uint64_t(open[row]->slot)).next(), row);
        std::make_heap(waiting.begin(), waiting.end());
        for (; !waiting.empty() && work_ < work_per_call + int64_t(choosers.size()); waiting.pop_back()) {
            std::pop_heap(waiting.begin(), waiting.end());
            const size_t row = std::get<2>(waiting.back());
            weigh(*open[row]);
            due[row] = false;
        }
        for (size_t row = 0; row < open.size(); ++row)
            if (due[row] && !open[row]->choice.enemy_id) guess(*open[row]);
    }

    // Enemies go in and out of view as it turns, so what it senses alone would have it turn to and fro.
    void keep_resolve(Chooser& chooser, int32_t kept, int32_t kept_id) const {
        Choice& choice = chooser.choice;
        if (choice.enemy_id == kept_id || !is_enemy(chooser, kept, kept_id)) return;
        const bool going_back = choice.enemy == choice.former && choice.enemy_id == choice.former_id;
        if (going_back && field_.now - choice.turned_at < resolve_time) return take(chooser, kept);
        choice.former = kept, choice.former_id = kept_id, choice.turned_at = field_.now;
    }

    Vec3 feet(int32_t slot) const { return bodies_[slot].ground(origin_); }
    float straight(int32_t a, int32_t b) const { return distance(feet(a), feet(b)); }
    const FilteredGraph& graph_of(int32_t slot) const { return *field_.graphs.at(bodies_[slot].filter); }

    bool is_enemy(const Chooser& chooser, int32_t slot, int32_t id) const {
        const Body* other = bodies_.find(slot, id);
        if (!other || !other->alive) return false;
        const int16_t team = bodies_[chooser.slot].team;
        if (field_.relations.takes_for_enemy(team, *other)) return true;
        const Relation truly = field_.relations.between(team, other->team);
        if (truly == Relation::friendly) return false;
        const Track* track = Tracks(field_.memories[chooser.slot], field_.extra.lists[chooser.slot]).find(id);
        return (track && track->marked == other->team + 1) || (truly == Relation::hostile && bears_grudge(chooser, id));
    }

    bool bears_grudge(const Chooser& chooser, int32_t id) const {
        return chooser.choice.attacker_id == id && field_.now - chooser.choice.hurt_at < grudge_time;
    }

    bool has_target(const Chooser& chooser) const {
        const Track& focus = field_.memories[chooser.slot].focus;
        return is_enemy(chooser, focus.target, focus.target_id);
    }

    void take(Chooser& chooser, int32_t slot) const {
        chooser.choice.enemy = std::max(slot, 0), chooser.choice.enemy_id = slot < 0 ? 0 : bodies_[slot].id;
    }

    // Visits the tracks of its target, and of the enemies that are as pressing.
    template <class Visit>
    void for_each_pressing(const Chooser& chooser, Visit visit) const {
        Memory& memory = field_.memories[chooser.slot];
        Tracks(memory, field_.extra.lists[chooser.slot]).for_each([&](const Track& track) {
            if (is_pressing(chooser, track)) visit(track);
        });
    }

    bool is_pressing(const Chooser& chooser, const Track& track) const {
        const Track& focus = field_.memories[chooser.slot].focus;
        return track.visible >= focus.visible && track.awareness >= focus.awareness - like_awareness &&
               track.unsensed_for(field_.now) <= focus.unsensed_for(field_.now) + like_time &&
               is_enemy(chooser, track.target, track.target_id);
    }

    // Drops a choice that no longer holds, and returns whether the answer needs no look at the ground.
    bool is_plain(Chooser& chooser) {
        Choice& choice = chooser.choice;
        const Body& body = bodies_[chooser.slot];
        if (!is_enemy(chooser, choice.enemy, choice.enemy_id)) {
            const bool chasing = body.order == Order::follow && is_enemy(chooser, body.target, body.target_id);
            take(chooser, chasing ? body.target : -1);
            // No search would find an attacker who is in disguise.
            if (!chasing && is_enemy(chooser, choice.attacker, choice.attacker_id) && bodies_[choice.attacker].disguise)
                take(chooser, choice.attacker);
        }
        const bool asked = choice.asked_at == field_.now;
        choice.asked_at = field_.now;
        if (!has_target(chooser)) return asked && choice.enemy_id;
        Memory& memory = field_.memories[chooser.slot];
        const Track& focus = memory.focus;
        const Track* kept = nullptr;
        if (choice.enemy_id) kept = Tracks(memory, field_.extra.lists[chooser.slot]).find(choice.enemy_id);
        if (kept && !is_pressing(chooser, *kept)) kept = nullptr;
        if (!kept) take(chooser, -1);
        if (focus.visible && focus.distance <= chooser.weapon_range) {
            if (!kept || focus.distance < to_beat(kept->distance)) take(chooser, focus.target);
            return true;
        }
        int count = 0;
        for_each_pressing(chooser, [&](const Track&) { ++count; });
        if (count <= 1) take(chooser, focus.target);
        return count <= 1;
    }

    bool is_due(const Chooser& chooser) const {
        const Choice& choice = chooser.choice;
        if (!choice.enemy_id) return nearest_candidate(chooser) >= 0;
        if (chooser.weapon_range > 0 && choice.hurt_at >= choice.weighed_at) return true;
        const Body& body = bodies_[chooser.slot];
        const float range = body.status == MoveStatus::unreachable ? 0 : straight(chooser.slot, choice.enemy);
        const double waited = field_.now - choice.weighed_at;
        if (waited >= clamp(wait_per_metre * range, shortest_wait, longest_wait)) return true;
        if (waited < shortest_wait || has_target(chooser)) return false;
        const int32_t nearest = enemies_->nearest_to(body);
        return nearest >= 0 && nearest != choice.enemy &&
               straight(chooser.slot, nearest) < closing_share * choice.nearest_then;
    }

    // Where an agent stands on the ground that a chooser may use, if it does.
    Place place_of(int32_t slot, const Chooser& chooser) {
        const auto [entry, fresh] = places_.try_emplace(int64_t(bodies_[chooser.slot].filter) << 32 | slot);
        if (fresh) {
            const FilteredGraph& graph = graph_of(chooser.slot);
            const TileLayout& layout = graph.surface.layout;
            const Snap snap = slot == chooser.slot ? Snap{} : Snap{3 * layout.agent_radius, layout.agent_height};
            entry->second = nearest(graph, bodies_[slot].link ? bodies_[slot].link_end : feet(slot), snap);
            work_ += work_per_look;
        }
        return entry->second;
    }

    // Whether it could strike or shoot an enemy from where it is.
    bool is_within_reach(const Chooser& chooser, int32_t slot) {
        const Body &body = bodies_[chooser.slot], &other = bodies_[slot];
        const Vec3 offset = feet(slot) - feet(chooser.slot);
        const bool touching = length(offset.flat()) <= body.radius + other.radius + arms_length &&
                              std::abs(offset.y) <= 0.75f * body.height;
        if (!touching && length(offset) > chooser.weapon_range) return false;
        work_ += work_per_look;
        const auto point = [&](const Body& of, int part) { return field_.anatomy.point(origin_, of, part); };
        return field_.scene.clear(point(body, touching), point(other, touching), blocks_bodies);
    }

    // One chooser's ways over the ground.
    class Ways {
    public:
        Ways(const FilteredGraph& graph, Place from, int64_t& work) : graph_(graph), from_(from), work_(work) {
            if (from) reach_.emplace(graph, from.polygon);
            for (int32_t crossing : graph.short_cuts)
                ceiling_ = std::min(ceiling_, distance(graph.network.crossings[crossing].from.point, from.point));
        }

        bool lead_to(Place place) const { return reach_ && place && reach_->contains(place.polygon); }

        // No way is shorter than the straight line, unless it takes a link that is cheaper than its length.
        float least(float straight) const { return std::min(straight, ceiling_); }

        // It may be infinite if it is over `limit`.
        float length_to(Place to, float limit) {
            if (!lead_to(to)) return infinity;
            work_ += work_per_look;
            const float line = distance(from_.point, to.point);
            if (line <= ceiling_ && walk(graph_, from_, to).arrived) return line;
            return routes_++ < most_routes ? by_route(to) : by_spreading(to, limit);
        }

    private:
        float by_route(Place to) {
            thread_local std::vector<Waypoint> waypoints;
            work_ += find_route(graph_, from_, to, nullptr, &waypoints);
            float sum = 0;
            for (size_t index = 0; index + 1 < waypoints.size(); ++index) {
                const auto [spot, crossing] = waypoints[index];
                sum += crossing < 0 ? distance(spot.point, waypoints[index + 1].spot.point)
                                    : graph_.crossing_costs[crossing];
            }
            return sum;
        }

        float by_spreading(Place to, float limit) {
            thread_local Search search;
            if (routes_ == most_routes + 1) search.start(graph_, from_, false);
            for (Everywhere guide;;) {
                const float cost = search.arrival(to).cost;
                if (search.frontier() >= std::min(cost, limit)) return cost;
                for (int count = 0; count < 8; ++count) search.advance(guide), ++work_;
            }
        }

        const FilteredGraph& graph_;
        const Place from_;
        int64_t& work_;
        std::optional<Reach> reach_;
        float ceiling_ = infinity;
        int routes_ = 0;
    };

    // Visits its candidates, nearer ones first on the whole, while the way to one might be shorter than `best`.
    template <class Visit>
    void for_each_candidate(const Chooser& chooser, const Ways& ways, const float& best, Visit visit) {
        const auto offer = [&](int32_t slot) {
            ++work_;
            if (ways.least(straight(chooser.slot, slot)) < best) visit(slot);
        };
        if (has_target(chooser)) {
            Candidates sensed;
            for_each_pressing(chooser, [&](const Track& track) {
                sensed.emplace_back(straight(chooser.slot, track.target), track.target);
            });
            std::sort(sensed.begin(), sensed.end());
            for (const auto& each : sensed) offer(each.second);
            return;
        }
        enemies_->search(bodies_[chooser.slot], best, [&](float range) { return ways.least(range); }, offer);
    }

    bool has_one_candidate(const Chooser& chooser) const {
        if (has_target(chooser)) return false;
        int count = 0;
        float open = infinity;
        enemies_->search(
            bodies_[chooser.slot], open, [](float) { return 0.0f; },
            [&](int32_t) {
                if (++count > 1) open = 0;
            });
        return count == 1;
    }

    // In a straight line; or -1.
    int32_t nearest_candidate(const Chooser& chooser) const {
        return has_target(chooser) ? field_.memories[chooser.slot].focus.target
                                   : enemies_->nearest_to(bodies_[chooser.slot]);
    }

    void weigh(Chooser& chooser) {
        Choice& choice = chooser.choice;
        const int32_t own = chooser.slot, nearest = nearest_candidate(chooser);
        if (nearest < 0) return;  // It keeps to one who is in disguise.
        const int32_t kept = choice.enemy_id ? choice.enemy : -1;
        choice.weighed_at = field_.now, choice.nearest_then = straight(own, nearest);
        if (has_one_candidate(chooser)) return take(chooser, nearest);
        Ways ways(graph_of(own), place_of(own, chooser), work_);
        const auto cost_of = [&](int32_t slot, float limit) {
            if (is_within_reach(chooser, slot)) return straight(own, slot);
            const Place place = place_of(slot, chooser);
            return std::max(ways.length_to(place, limit), ways.least(straight(own, slot)));
        };

        float best = kept < 0 ? infinity : to_beat(cost_of(kept, infinity));
        int32_t chosen = kept;
        const auto consider = [&](int32_t slot) {
            if (slot == kept || ways.least(straight(own, slot)) >= best) return;
            if (const float cost = cost_of(slot, best); cost < best) best = cost, chosen = slot;
        };
        consider(nearest);  // It is the likeliest to rule the others out.
        for_each_candidate(chooser, ways, best, [&](int32_t slot) {
            if (slot != nearest) consider(slot);
        });
        if (best == infinity && (kept < 0 || choice.nearest_then < to_beat(straight(own, kept)))) chosen = nearest;

        // One that has a gun, and nobody to fire it at, turns on whoever is hurting it.
        if (chooser.weapon_range > 0 && field_.now - choice.hurt_at <= grudge_time && !has_target(chooser) &&
            is_enemy(chooser, choice.attacker, choice.attacker_id) && !is_within_reach(chooser, chosen))
            chosen = choice.attacker;
        take(chooser, chosen);
    }

    void guess(Chooser& chooser) {
        const Ways ways(graph_of(chooser.slot), place_of(chooser.slot, chooser), work_);
        float best = infinity;
        int32_t chosen = nearest_candidate(chooser);
        for_each_candidate(chooser, ways, best, [&](int32_t slot) {
            const float range = straight(chooser.slot, slot);
            if (range < best && (ways.lead_to(place_of(slot, chooser)) || is_within_reach(chooser, slot)))
                best = range, chosen = slot;
        });
        take(chooser, chosen);
        chooser.choice.weighed_at = -infinity;
    }

    const Battlefield& field_;
    const Bodies bodies_;
    const Origin& origin_;
    std::optional<Enemies> enemies_;
    std::unordered_map<int64_t, Place> places_;  // By filter and slot.
    int64_t work_ = 0;
};

}  // namespace

void choose_enemies(const Battlefield& field, std::vector<Chooser>& choosers, int threads) {
    field.extra.cover(field.bodies.count);
    Judge(field).choose(choosers, threads);
}

}  // namespace navai
