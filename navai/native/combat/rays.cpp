#include "combat/rays.h"

#include <bitset>

namespace navai {
namespace {

constexpr size_t shots_worth_a_tree = 32;  // Fewer are tested against every agent sooner than a tree is built.
constexpr size_t most_faces = 4096;        // On one ray. A ray that lies in a surface could meet it for ever.

// Narrows the stretch of a ray to where one coordinate is from `low` to `high`.
void clip(float from, float rate, float low, float high, float& entry, float& exit) {
    if (rate == 0) {
        if (from < low || from > high) exit = -infinity;
        return;
    }
    const float first = (low - from) / rate, second = (high - from) / rate;
    entry = std::max(entry, std::min(first, second)), exit = std::min(exit, std::max(first, second));
}

// The ground that shots pass over, on a coarse grid that wraps round. In a crowd it rules out nearly everyone, and
// building the tree is most of the cost of a few shots.
class ShotFootprint {
public:
    explicit ShotFootprint(const std::vector<Shot>& shots) {
        for (const Shot& shot : shots) {
            Box box{shot.from, shot.from};
            box.add(shot.from + shot.direction * shot.reach);
            const auto mark = [&](size_t cell) { return cells_.set(cell), false; };
            if ((everywhere_ = any_cell(box.grown({shot.radius + margin, 0, shot.radius + margin}), mark))) break;
        }
    }

    bool may_meet(const Box& box) const {
        return everywhere_ || any_cell(box, [&](size_t cell) { return cells_[cell]; });
    }

private:
    static constexpr int side = 256, most_across = 32;
    static constexpr float cell_size = 2, margin = 0.1f;

    // Also true of a box that is too large to go through.
    template <class Test>
    static bool any_cell(const Box& box, Test test) {
        if (!(std::max(box.high.x - box.low.x, box.high.z - box.low.z) < most_across * cell_size)) return true;
        const auto cell = [](float value) { return int64_t(value / cell_size); };
        for (int64_t z = cell(box.low.z); z <= cell(box.high.z); ++z)
            for (int64_t x = cell(box.low.x); x <= cell(box.high.x); ++x)
                if (test(size_t(z) % side * side + size_t(x) % side)) return true;
        return false;
    }

    std::bitset<side * side> cells_;
    bool everywhere_ = false;
};

}  // namespace

Targets::Targets(const Scene& scene, const Relations& relations, uint8_t kinds, const Roster& roster, Bodies bodies,
                 const std::array<float, 3>& stance_heights, const std::vector<Shot>& shots, int threads)
    : scene_(scene), relations_(relations), kinds_(kinds) {
    const ShotFootprint footprint(shots);
    int32_t spared_by_all = shots.empty() ? -1 : shots[0].spared_team;
    for (const Shot& shot : shots)
        if (shot.spared_team != spared_by_all) spared_by_all = -1;
    const auto exposed = [&](const Roster::Run& run) {
        return relations.between(spared_by_all, run.team) != Relation::friendly;
    };
    cylinders_ = roster.collect<Cylinder>(threads, exposed, [&](int32_t slot, std::vector<Cylinder>& found) {
        if (!bodies[slot].alive) return;
        const Body& body = bodies[slot];
        const float height = body.height * stance_heights.at(body.stance);
        const Cylinder cylinder{
            scene.level->origin.to_local(body.position), body.radius, height, slot, body.id, body.team};
        if (footprint.may_meet(cylinder.box())) found.push_back(cylinder);
    });
    if (shots.size() < shots_worth_a_tree) return;
    std::vector<Box> boxes;
    for (const Cylinder& cylinder : cylinders_) boxes.push_back(cylinder.box());
    tree_ = BoxTree(boxes);
}

Impact Targets::Cylinder::meet(const Shot& shot, const Relations& relations) const {
    if (relations.between(shot.spared_team, team) == Relation::friendly || id == shot.spared_id) return {};
    const Vec3 offset = shot.from - feet;
    const Vec2 heading = shot.direction.flat();
    const float level = length_squared(heading), width = square(radius + shot.radius);
    float entry = 0, exit = shot.reach;
    Vec3 normal = shot.direction * -1;  // For a shot that starts inside.
    if (level > 1e-12f) {
        // Working from the closest approach keeps its precision at long range, which the quadratic formula loses.
        const float closest = -dot(offset.flat(), heading) / level;
        const float room = width - length_squared(offset.flat() + heading * closest);
        if (room < 0) return {};
        const float half = std::sqrt(room / level);
        if (closest > half) entry = closest - half, normal = raised(unit(offset.flat() + heading * entry), 0);
        exit = std::min(exit, closest + half);
    } else if (length_squared(offset.flat()) > width) {
        return {};
    }
    const float at_side = entry;
    clip(offset.y, shot.direction.y, -shot.radius, height + shot.radius, entry, exit);
    if (entry > exit) return {};
    if (entry > at_side) normal = {0, shot.direction.y > 0 ? -1.0f : 1.0f, 0};
    return {{entry, -1, -1, normal}, slot};
}

template <class Visit>
void Targets::along(const Shot& shot, const float& reach, Visit visit) const {
    if (!tree_) {
        for (const Cylinder& cylinder : cylinders_) visit(cylinder.meet(shot, relations_));
        return;
    }
    const auto entry_of = [&](const Box& box) {
        float entry = 0, exit = shot.reach;
        for (int axis = 0; axis < 3; ++axis)
            clip(shot.from[axis], shot.direction[axis], box.low[axis] - shot.radius, box.high[axis] + shot.radius,
                 entry, exit);
        return entry <= exit ? entry : infinity;
    };
    tree_->search(reach, entry_of, [&](int32_t index) { visit(cylinders_[index].meet(shot, relations_)); });
}

Impact Targets::first(const Shot& shot) const {
    Impact nearest{scene_.first_hit(shot.from, shot.direction, shot.reach, kinds_)};
    along(shot, nearest.distance, [&](const Impact& impact) {
        if (impact.distance < nearest.distance) nearest = impact;
    });
    return nearest;
}

std::vector<Impact> Targets::all(const Shot& shot) const {
    std::vector<Impact> impacts;
    // Starting again just past each hit counts an edge that two triangles share only once.
    for (float start = 0; start <= shot.reach && impacts.size() < most_faces;) {
        SceneHit hit = scene_.first_hit(shot.from + shot.direction * start, shot.direction, shot.reach - start, kinds_);
        if (hit.distance == infinity) break;
        hit.distance += start;
        const bool again = !impacts.empty() && hit.triangle >= 0 && hit.triangle == impacts.back().triangle;
        if (!again) impacts.push_back({hit});
        start = hit.distance + 1e-3f + 1e-6f * (hit.distance + length(shot.from));
    }
    along(shot, infinity, [&](const Impact& impact) {
        if (impact.slot >= 0) impacts.push_back(impact);
    });
    std::stable_sort(impacts.begin(), impacts.end(),
                     [](const Impact& a, const Impact& b) { return a.distance < b.distance; });
    return impacts;
}

}  // namespace navai
