#include "route/search.h"

#include <stdexcept>

#include "route/landmarks.h"
#include "route/tighten.h"
#include "route/wave.h"

namespace navai {
namespace {

// Streets offer many routes of nearly one length. Leaning a little towards the goal picks one without trying all.
constexpr float eagerness = 1.04f;

struct VertexBound {
    float distance;  // The best bound on what remains.
    float excess;    // How much of that a straight line does not account for.
};

struct Scratch {
    Wave wave;
    Marks bounded;
    std::vector<VertexBound> bounds;
};

class TowardsGoal {
public:
    TowardsGoal(const Access& access, Spot goal, Scratch& scratch)
        : surface_(access.surface),
          landmarks_(access.network.landmarks(1)),
          goal_(goal.point),
          goal_row_(landmarks_.at(surface_, goal)),
          straight_(access, goal.point),
          weight_(access.least_cost * eagerness),
          bounded_(scratch.bounded),
          bounds_(scratch.bounds) {
        const auto vertices = size_t(surface_.starts.back().vertex);
        bounded_.reset(vertices);
        if (bounds_.size() < vertices) bounds_.resize(vertices);
    }

    Estimate edge(const View& view, const Edge& edge, float rate) {
        const VertexBound a = bound(edge.vertex_a, edge.a), b = bound(edge.vertex_b, edge.b);
        // In the edge's own frame, scaled by its length.
        const Vec2 side = edge.b - edge.a, root = view.root - edge.a;
        const float scale = 1 / std::max(length_squared(side), 1e-12f);
        const float root_along = dot(root, side) * scale, root_off = std::abs(cross(side, root)) * scale;
        float fraction;
        if (a.excess == 0 && b.excess == 0 && rate * eagerness == weight_) {
            const float goal_along = dot(goal_ - edge.a, side) * scale,
                        goal_off = std::abs(cross(side, goal_ - edge.a)) * scale;
            fraction = root_along + (goal_along - root_along) * root_off / std::max(root_off + goal_off, 1e-9f);
        } else {
            // The best place to cross is where going further along the edge costs as much as it saves.
            const float saving =
                clamp((a.distance - b.distance) * weight_ * edge.length * scale / rate, -0.9999f, 0.9999f);
            fraction = root_along + root_off * saving / std::sqrt(1 - square(saving));
        }
        fraction = clamp(fraction, 0, 1);
        const Vec2 point = edge.a + side * fraction;
        const float rest = straight_(distance(point, goal_)) + a.excess + (b.excess - a.excess) * fraction;
        return {fraction, view.cost_at(point, rate) + weight_ * std::max(rest, 0.0f)};
    }

    float remaining(Spot spot) const {
        return weight_ *
               std::max(straight_(distance(spot.point, goal_)), landmarks_.at(surface_, spot).separation(goal_row_));
    }

private:
    VertexBound bound(int32_t vertex, Vec2 point) {
        if (bounded_.add(vertex)) {
            const float straight = straight_(distance(point, goal_));
            const float best = std::max(straight, landmarks_.at_vertex(vertex).separation(goal_row_));
            bounds_[vertex] = {best, best - straight};
        }
        return bounds_[vertex];
    }

    const Surface& surface_;
    const Landmarks& landmarks_;
    const Vec2 goal_;
    const Landmarks::Row goal_row_;
    const StraightBound straight_;
    const float weight_;
    Marks& bounded_;
    std::vector<VertexBound>& bounds_;
};

}  // namespace

int64_t find_route(const Access& access, Spot start, Spot end, Gates& gates, std::vector<Corner>& corners) {
    if (access.uniform && access.short_cuts.empty() && walk(access, start, end, &gates).arrived) {
        corners.assign(1, {end.point, gates.size(), Corner::end});
        return 1 + int64_t(gates.size());
    }
    thread_local Scratch thread_scratch;
    Scratch& scratch = thread_scratch;
    Wave& wave = scratch.wave;
    TowardsGoal guide(access, end, scratch);
    wave.start(access, start, false);
    Wave::Arrival best;
    while (wave.frontier() < best.cost) {
        const int32_t node = wave.advance(guide);
        if (node < 0 || wave.polygon_of(node) != end.polygon) continue;
        if (const Wave::Arrival arrival = wave.arrival_by(node, end); arrival.cost < best.cost) best = arrival;
    }
    if (best.node < 0) throw std::logic_error("a reachable goal was not reached");
    wave.trace(best.node, gates);
    tighten(access, start, end, gates, corners);
    return wave.work() + int64_t(gates.size());
}

}  // namespace navai
