// Samples of the path are each pushed sideways, and the line through them is then pulled taut as far as it keeps the
// room that they found.
#include "route/clearance.h"

namespace navai {
namespace {

constexpr float widening = 0.6f;    // Metres of room gained for each metre from an end that is near a wall.
constexpr float least_gain = 0.2f;  // The same for a push to be worth making.
constexpr float reach = 1.2f;       // The longest push, in multiples of the room wanted. More would enter side streets.
constexpr float tolerance = 0.03f;  // The share of its room that a short cut may lose.

struct Sample {
    Spot spot;
    float room = 0;   // To the nearest wall, or as much as it wanted.
    float cost = 0;   // Of the ground that the old path was on.
    float along = 0;  // Metres of the new line.
};

class Stretch {
public:
    Stretch(const FilteredGraph& graph, float clearance)
        : graph_(graph), clearance_(clearance), spacing_(std::max(clearance, graph.surface.layout.agent_radius) / 4) {}

    // Appends all but the first of the spots that replace some which are joined by straight walks.
    void widen(const std::vector<Spot>& spots, std::vector<Waypoint>& result) {
        sample(spots);
        for (size_t from = 0; from + 1 < samples_.size();)
            from = furthest_from(from), result.push_back({samples_[from].spot});
    }

private:
    float room_at(Spot spot, float most) {
        for_each_wall(graph_, spot, most, seen_,
                      [&](Spot closest, const Edge&) { most = std::min(most, distance(closest.point, spot.point)); });
        return most;
    }

    // Where a straight walk ends, if it gets there over ground that costs no more than `dearest`.
    Walk cheap_walk(Spot from, Spot to, float dearest) {
        if (graph_.uniform) return walk(graph_, from, to);
        crossed_.clear();
        Walk line = walk(graph_, from, to, &crossed_);
        for (const Portal portal : crossed_)
            line.arrived &= graph_.cost_beyond(graph_.surface.edges[portal.index()]) <= dearest;
        return line;
    }

    // A path that skirts dear ground runs along its very edge, and is then taken to be on the cheaper side.
    Spot on_cheaper_side(Spot spot, Vec2 sideways) const {
        for (const float side : {0.01f, -0.01f}) {
            const Walk aside = walk(graph_, spot, {-1, spot.point + sideways * (side * spacing_)});
            if (aside.arrived && graph_.cost_of(aside.end.polygon) < graph_.cost_of(spot.polygon)) return aside.end;
        }
        return spot;
    }

    Sample pushed(Spot spot, Vec2 sideways, float wanted) {
        const float cost = graph_.cost_of(spot.polygon);
        Sample best{spot, room_at(spot, wanted), cost};
        float step = wanted - best.room;
        for (int tries = 0; tries < 16 && step > tolerance * wanted / 3; ++tries) {
            const Sample before = best;
            for (const float side : {step, -step}) {
                const Walk moved = cheap_walk(before.spot, {-1, before.spot.point + sideways * side}, cost);
                if (!moved.arrived || distance(moved.end.point, spot.point) > reach * wanted) continue;
                const float room = room_at(moved.end, wanted);
                if (room > std::max(best.room, before.room + least_gain * step)) best = {moved.end, room, cost};
            }
            step = best.room > before.room ? std::min(step, wanted - best.room) : step / 2;
        }
        return best;
    }

    // Where two pushes have gone different ways round something, the line goes back to the old path between them.
    void add(Spot origin, Sample next) {
        const auto append = [&](Sample sample) {
            sample.along = samples_.back().along + distance(samples_.back().spot.point, sample.spot.point);
            if (sample.along > samples_.back().along) samples_.push_back(sample);
        };
        const float cost = samples_.back().cost;
        if (!cheap_walk(samples_.back().spot, next.spot, std::max(cost, next.cost)).arrived)
            append({last_origin_, 0, cost}), append({origin, 0, next.cost});
        append(next);
        last_origin_ = origin;
    }

    void sample(const std::vector<Spot>& spots) {
        float total = 0, done = 0;
        for (size_t index = 1; index < spots.size(); ++index)
            total += distance(spots[index - 1].point, spots[index].point);
        const float first = room_at(spots.front(), clearance_), last = room_at(spots.back(), clearance_);
        const auto push = [&](Spot spot, Vec2 heading, float along) {
            const float wanted = std::min({clearance_, first + widening * along, last + widening * (total - along)});
            if (!graph_.uniform) spot = on_cheaper_side(spot, left_of(heading));
            add(spot, pushed(spot, left_of(heading), wanted));
        };
        samples_.assign(1, {spots.front(), first, graph_.cost_of(spots.front().polygon)}), last_origin_ = spots.front();
        Vec2 before;
        for (size_t index = 1; index < spots.size(); ++index) {
            const Spot from = spots[index - 1];
            const Vec2 leg = spots[index].point - from.point, heading = unit(leg);
            const int fan = index > 1 ? 2 + int(6 * distance(before, heading)) : -1;
            for (int turn = 0; turn <= fan; ++turn)
                push(from, unit(lerp(before, heading, float(turn) / float(fan))), done);
            const auto steps = int(std::ceil(length(leg) / spacing_));
            Spot at = from;
            for (int step = 1; step < steps; ++step) {
                const float share = float(step) / float(steps);
                at = walk(graph_, at, {-1, from.point + leg * share}).end;
                push(at, heading, done + share * length(leg));
            }
            before = heading, done += length(leg);
        }
        add(spots.back(), {spots.back(), last, graph_.cost_of(spots.back().polygon)});
        if (samples_.size() == 1) samples_.push_back(samples_[0]);
    }

    bool can_skip(size_t first, size_t last) {
        const Sample &from = samples_[first], &to = samples_[last];
        float dearest = 0;
        for (size_t index = first; index <= last; ++index) dearest = std::max(dearest, samples_[index].cost);
        if (!cheap_walk(from.spot, to.spot, dearest).arrived) return false;
        Spot at = from.spot;
        for (size_t index = first + 1; index < last; ++index) {
            const Sample& skipped = samples_[index];
            const float share = (skipped.along - from.along) / (to.along - from.along);
            at = walk(graph_, at, {-1, lerp(from.spot.point, to.spot.point, share)}).end;
            const float needed = (1 - tolerance) * skipped.room;
            if (graph_.cost_of(at.polygon) > skipped.cost || room_at(at, needed) < needed) return false;
        }
        return true;
    }

    size_t furthest_from(size_t first) {
        size_t good = first + 1, bad = samples_.size();
        if (can_skip(first, bad - 1)) return bad - 1;
        for (size_t stride = 1; good + 1 < bad; stride *= 2) {
            const size_t tried = std::min(good + stride, (good + bad) / 2);
            (can_skip(first, tried) ? good : bad) = tried;
        }
        return good;
    }

    const FilteredGraph& graph_;
    const float clearance_, spacing_;
    std::vector<Sample> samples_;
    std::vector<int32_t> seen_;
    Corridor crossed_;
    Spot last_origin_;
};

}  // namespace

void keep_clear(const FilteredGraph& graph, float clearance, std::vector<Waypoint>& waypoints) {
    Stretch stretch(graph, clearance);
    std::vector<Waypoint> result;
    std::vector<Spot> spots;
    for (const Waypoint& waypoint : waypoints) {
        if (spots.empty()) result.push_back({waypoint.spot});
        spots.push_back(waypoint.spot);
        if (waypoint.crossing < 0 && &waypoint != &waypoints.back()) continue;
        if (spots.size() > 1) stretch.widen(spots, result);
        result.back().crossing = waypoint.crossing;
        spots.clear();
    }
    waypoints = std::move(result);
}

}  // namespace navai
