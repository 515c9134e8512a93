#include "mesh/nearest.h"

#include "bake/ground.h"
#include "level/scene.h"

namespace navai {
namespace {

// What lies between a point and a place, from least to worst.
enum class Between { nothing, backs_of_faces, solid };

// A point off the mesh, and the ways from it to the ground.
class Outlook {
public:
    Outlook(const Surface& surface, const Scene* scene, Vec3 point)
        : level_(*surface.level),
          layout_(surface.layout),
          scene_(scene),
          eye_(point),
          touching_(layout_.agent_height / 2000 + 4e-7f * length(point)),
          skin_(layout_.agent_height / 200 + touching_) {
        stand_clear();
    }

    bool is_inside_solid() const { return inside_solid(level_, eye_); }

    // One way is level and then upright, as off a shelf or over a kerb. The other is straight, as from under a bed.
    Between way_to(Vec3 ground) const {
        const Vec3 knee = ground + Vec3{0, std::min(layout_.max_climb, layout_.agent_height / 2) + skin_, 0};
        const Vec3 bend = eye_.y > knee.y ? raised(knee.flat(), eye_.y) : raised(eye_.flat(), knee.y);
        Between bent = between(eye_, bend);
        if (bent != Between::solid) bent = std::max(bent, between(bend, knee));
        return bent == Between::nothing ? bent : std::min(bent, between(eye_, ground + Vec3{0, skin_, 0}));
    }

private:
    bool faces_up(RayHit hit) const { return level_.triangle(hit.triangle).normal().y > 0; }

    // Lifts a point that is on a floor, sunk a little into one, or beneath the whole level.
    void stand_clear() {
        if (const RayHit floor = level_.ground_under(eye_, touching_); floor.triangle >= 0) {
            eye_.y += skin_ - floor.distance;
            return;
        }
        const Vec3 below = eye_ - Vec3{0, touching_, 0};
        const bool over_nothing = !level_.any_hit(below, {0, -1, 0}, 1e9f, blocks_bodies);
        level_.all_hits(below, {0, 1, 0}, over_nothing ? 1e9f : layout_.agent_height / 20, blocks_bodies, hits_);
        for (const RayHit hit : hits_) {
            if (faces_up(hit)) eye_.y = below.y + hit.distance + skin_;
            else if (over_nothing) continue;
            else if (hit.distance < skin_) eye_.y -= skin_;
            return;
        }
    }

    // A line that starts on a face is on that face's front.
    Between between(Vec3 from, Vec3 to) const {
        const float span = distance(from, to);
        if (span <= touching_) return Between::nothing;
        if (scene_ && !scene_->clear_of_prisms(from, to, blocks_bodies)) return Between::solid;
        const Vec3 direction = (to - from) * (1 / span);
        level_.all_hits(from - direction * touching_, direction, span + touching_, blocks_bodies, hits_);
        bool enters = false, leaves = false;
        Between found = Between::nothing;
        for (const RayHit hit : hits_) {
            const bool back = dot(level_.triangle(hit.triangle).normal(), direction) > 0;
            if (hit.distance <= 2 * touching_) (back ? leaves : enters) = true;
            else if (back) found = Between::backs_of_faces;
            else return Between::solid;
        }
        return enters && !leaves ? Between::solid : found;
    }

    const GeometryTree& level_;
    const TileLayout& layout_;
    const Scene* scene_;
    Vec3 eye_;
    const float touching_, skin_;
    static thread_local std::vector<RayHit> hits_;
};

thread_local std::vector<RayHit> Outlook::hits_;

// Ground has headroom and keeps off walls, so nothing can be between it and a point that an agent there would hold.
bool holds(const TileLayout& layout, const Place& place, Vec3 point) {
    const float above = point.y - place.point.y;
    return above >= -layout.agent_height / 200 && above <= 0.9f * layout.agent_height &&
           length_squared(point.flat() - place.point.flat()) <= square(layout.agent_radius / 8);
}

struct Candidate {
    float score;
    int32_t polygon;
    Vec2 point;

    bool operator<(const Candidate& other) const {
        return std::pair(score, polygon) < std::pair(other.score, other.polygon);
    }
};

// What is searched: the open ground of `graph`, or all ground if that is null.
struct Ground {
    const Surface& surface;
    const FilteredGraph* graph;
    const Scene* scene;

    bool operator()(int32_t polygon) const { return !graph || graph->open(polygon); }
};

// The best few polygons' closest points, in order, and points to either side of those, which a post may not hide.
void list_candidates(const Ground& ground, Vec3 point, Snap snap, std::vector<Candidate>& candidates) {
    constexpr size_t most = 64, most_with_sides = 8;
    const Surface& surface = ground.surface;
    float limit = infinity;
    candidates.clear();
    for_each_near(surface, point, snap, nullptr, limit, ground, [&](float score, int32_t polygon, Vec2 closest) {
        const Candidate fresh{score, polygon, closest};
        candidates.insert(std::upper_bound(candidates.begin(), candidates.end(), fresh), fresh);
        if (candidates.size() > most) candidates.pop_back(), limit = candidates.back().score;
    });
    const size_t with_sides = std::min(candidates.size(), most_with_sides);
    // No amount of clutter on the floor above may crowd out the ground straight beneath.
    if (candidates.size() == most)
        for_each_near(surface, point, {0, snap.vertical}, nullptr, infinity, ground,
                      [&](float score, int32_t polygon, Vec2 closest) {
                          if (score > limit) candidates.push_back({score, polygon, closest});
                      });
    for (size_t index = 0; index < with_sides; ++index) {
        const Candidate closest = candidates[index];
        const Vec2 away = closest.point - point.flat();
        const auto add_along = [&](Vec2 side) {
            for (float radii : {0.5f, -0.5f, 1.25f, -1.25f, 2.5f, -2.5f}) {
                const Vec2 wanted = closest.point + side * (radii * surface.layout.agent_radius);
                const Vec2 other = surface.closest_point(closest.polygon, wanted);
                const float flat = length_squared(other - point.flat());
                if (other != closest.point && flat <= square(snap.sideways))
                    candidates.push_back({closest.score + flat - length_squared(away), closest.polygon, other});
            }
        };
        if (away == Vec2{}) add_along({1, 0}), add_along({0, 1});  // It may be on a beam above.
        else add_along(left_of(unit(away)));
    }
    std::stable_sort(candidates.begin(), candidates.end());
}

// `plain` is the nearest place regardless of solids.
Place nearest_past_solids(const Ground& ground, Vec3 point, Snap snap, const Place& plain, bool only_in_view) {
    const Surface& surface = ground.surface;
    const Outlook outlook(surface, ground.scene, point);
    const Between first = outlook.way_to(plain.point);
    if (first == Between::nothing) return plain;
    const bool inside = outlook.is_inside_solid();
    if (inside && only_in_view) return {};
    if (inside && first == Between::backs_of_faces) return plain;

    Place from_behind = first == Between::backs_of_faces ? plain : Place{};
    thread_local std::vector<Candidate> candidates;
    list_candidates(ground, point, snap, candidates);
    for (const Candidate& candidate : candidates) {
        const Place place = surface.ground(candidate.polygon, candidate.point);
        const Between between = outlook.way_to(place.point);
        if (between == Between::nothing || (inside && between == Between::backs_of_faces)) return place;
        if (between == Between::backs_of_faces && !from_behind) from_behind = place;
    }
    if (only_in_view) return {};
    // With no ground on its own side, what is behind a face is as good as inside a solid.
    if (from_behind) return from_behind;
    if (snap.sideways == infinity) return plain;
    if (!inside) return {};
    // Either its solid has a way out that is beyond range, or it is one of many that touch, as in a wall of blocks.
    const Place unlimited = nearest_past_solids(ground, point, {infinity, snap.vertical}, plain, false);
    return unlimited.point == plain.point ? plain : Place{};
}

Place snap_to(const Ground& ground, Vec3 point, Snap snap, bool only_in_view) {
    const Surface& surface = ground.surface;
    const Place plain = nearest_where(surface, point, snap, nullptr, ground);
    if (!plain || !surface.level || holds(surface.layout, plain, point)) return plain;
    return nearest_past_solids(ground, point, snap, plain, only_in_view);
}

}  // namespace

Place nearest(const FilteredGraph& graph, Vec3 point, Snap snap) {
    return snap_to({graph.surface, &graph, graph.filter.scene.get()}, point, snap, false);
}

Place nearest_in_view(const FilteredGraph& graph, Vec3 point, Snap snap) {
    return snap_to({graph.surface, &graph, graph.filter.scene.get()}, point, snap, true);
}

Place nearest_of_all(const Surface& surface, const Scene* scene, Vec3 point, Snap snap) {
    return snap_to({surface, nullptr, scene}, point, snap, false);
}

Place nearest_reachable(const FilteredGraph& graph, int32_t from, Vec3 point) {
    const Reach reach(graph, from);
    return nearest_where(graph.surface, point, {}, &reach.box,
                         [&](int32_t polygon) { return reach.contains(polygon); });
}

}  // namespace navai
