#include "senses/visible_ground.h"

#include "mesh/nearest.h"
#include "support/portable.h"

namespace navai {
namespace {

constexpr float spoke_angle = 3 * pi / 180;
constexpr int angle_halvings = 4, distance_halvings = 6, short_steps = 5, most_strides = 48;
constexpr int first_samples = 200, samples_per_wedge = 40;  // Broken ground gets coarser edges, to bound the work.
constexpr size_t most_floors = 8;

struct Sample {
    float distance, height;
    bool seen;
};

// The visible ground along one direction from the observer.
struct Spoke {
    float angle = 0;
    Vec2 direction;
    float clear_until = 0, bare_until = 0;  // How far level rays get, at the eye and at the ankle.
    std::vector<std::vector<Sample>> stretches;
    Vec3 wall, wall_normal;  // Where a wall ends it, if one does.

    float length_seen() const {
        float sum = 0;
        for (const std::vector<Sample>& line : stretches) sum += line.back().distance - line.front().distance;
        return sum;
    }
};

class Surveyor {
public:
    Surveyor(const Scene& scene, const Surface& surface, const Anatomy& anatomy, const Vision& vision,
             const Body& observer, const Eye& eye, const Body& target)
        : scene_(scene),
          surface_(surface),
          anatomy_(anatomy),
          vision_(vision),
          observer_(observer),
          target_(target),
          cone_(vision.cones[target.stance]),
          eye_(eye),
          stride_(std::max(0.9f * surface.layout.agent_height, cone_.range / most_strides)),
          climb_(surface.layout.max_climb + stride_ / short_steps),
          tolerance_(surface.layout.agent_height / 30) {}

    VisibleGround survey() {
        // A tilted frustum covers more of the compass than its own width.
        const float least_ahead = eye_.run - std::abs(eye_.rise) * cone_.tan_half_height;
        const float half = least_ahead > 0 ? 0.999f * portable::atan2(cone_.tan_half_width, least_ahead) : pi;
        if (!(half > 0 && cone_.range > tolerance_)) return {};
        const int count = int(std::ceil(2 * half / spoke_angle));
        Spoke last = trace(-half);
        if (half < pi) add_side(last);
        for (int index = 1; index <= count; ++index) {
            allowance_ = std::max(allowance_, 0) + samples_per_wedge;
            Spoke next = trace(half * (2 * float(index) / float(count) - 1));
            fill(last, next, angle_halvings);
            last = std::move(next);
        }
        if (half < pi) add_side(last);
        return std::move(ground_);
    }

private:
    Vec3 point_of(const Spoke& spoke, const Sample& sample) const {
        return raised(eye_.feet.flat() + spoke.direction * sample.distance, sample.height);
    }

    // Most of a survey is of open, level floor. Up to `bare_until`, triangles already met spare it the rays.
    bool on_known_floor(Vec2 point) const {
        const auto inside = [&](const Triangle& floor) {
            const Vec2 a = floor.a.flat() - point, b = floor.b.flat() - point, c = floor.c.flat() - point;
            return cross(a, b) <= 0 && cross(b, c) <= 0 && cross(c, a) <= 0;
        };
        return std::any_of(floors_.rbegin(), floors_.rend(), inside);
    }

    // The height of the ground under a point, or NaN.
    float ground_below(Vec3 top) {
        const RayHit hit = scene_.level->ground_under(top - Vec3{0, cone_.range, 0}, cone_.range);
        if (hit.triangle < 0) return NAN;
        const Triangle face = scene_.level->triangle(hit.triangle);
        if (is_level(face.a.y) && is_level(face.b.y) && is_level(face.c.y) && !on_known_floor(top.flat())) {
            if (floors_.size() == most_floors) floors_.erase(floors_.begin());
            floors_.push_back(face);
        }
        return top.y - cone_.range - hit.distance;
    }

    bool is_level(float height) const { return std::abs(height - eye_.feet.y) <= tolerance_ / 16; }

    // Where a target would stand, given the ground `found` there and the height `before` it. The navmesh smooths
    // stairs, and tells them from a bench, which is passed under.
    float standing_height(Vec3 found, float before) const {
        const TileLayout& layout = surface_.layout;
        const Snap snap{2 * layout.agent_radius, 0.75f * layout.max_climb + tolerance_};
        const Place place = nearest_where(surface_, found, snap, nullptr, [](int32_t) { return true; });
        if (!place) return std::min(found.y, before);
        if (surface_.polygons[place.polygon].flat) return found.y;
        return std::max(found.y, surface_.rough_height(place.polygon, place.point.flat()));
    }

    // Looks for ground no more than `rise` above `height`. Over a void, that height is carried on.
    Sample sample(const Spoke& spoke, float distance, float height, float rise) {
        --allowance_;
        Vec3 feet = point_of(spoke, {distance, height + rise, false});
        const bool known = distance < spoke.bare_until && is_level(height) && on_known_floor(feet.flat());
        feet.y = known ? eye_.feet.y : ground_below(feet);
        if (std::isnan(feet.y)) return {distance, height, false};
        if (!is_level(feet.y) && std::abs(feet.y - height) > tolerance_ / 16) feet.y = standing_height(feet, height);
        const Origin& origin = scene_.level->origin;
        origin.to_world(feet, target_.position);
        if (!frame(origin, anatomy_, vision_, eye_, target_).in_frustum) return {distance, feet.y, false};
        const int needed = int(vision_.rays_needed);
        const bool eye_to_eye = needed == 1 && distance < spoke.clear_until &&
                                std::abs(anatomy_.point(origin, target_, 0).y - eye_.point.y) <= tolerance_ / 16;
        return {distance, feet.y,
                eye_to_eye || count_bits(cast_sight_rays(scene_, anatomy_, observer_, target_, needed)) >= needed};
    }

    Spoke trace(float angle) {
        Spoke spoke;
        spoke.angle = angle,
        spoke.direction = eye_.facing * portable::cos(angle) + left_of(eye_.facing) * portable::sin(angle);
        const Vec3 along = raised(spoke.direction, 0), ankle = eye_.feet + Vec3{0, tolerance_, 0};
        const float range = cone_.range - tolerance_ / 2;
        const SceneHit wall = scene_.first_hit(eye_.point, along, range, blocks_sight);
        const float limit = std::min(wall.distance - tolerance_ / 2, range);
        spoke.clear_until = wall.distance;
        spoke.bare_until = scene_.level->first_hit(ankle, along, limit, blocks_bodies).distance;
        Sample last = sample(spoke, tolerance_, eye_.feet.y, climb_);
        if (last.seen) spoke.stretches.push_back({{0, last.height, true}});
        last = march(spoke, last, limit);
        if (wall.distance == infinity) return spoke;
        // What stops a level gaze may be a hillside or a stair, or may have the ground pass beneath it.
        if (std::abs(last.height - eye_.feet.y) > climb_)
            while (last.seen && last.distance < range)
                last = march(spoke, last, std::min(last.distance + stride_, range));
        spoke.wall = eye_.point + along * wall.distance, spoke.wall_normal = wall.normal;
        return spoke;
    }

    // Long strides cross level ground. Short steps follow any other, and do not climb onto tables and crates.
    Sample march(Spoke& spoke, Sample last, float limit) {
        while (last.distance < limit) {
            const float start = last.distance, end = std::min(start + stride_, limit);
            const Sample far = sample(spoke, end, last.height, stride_);
            const int steps = std::abs(far.height - last.height) <= tolerance_ ? 1 : short_steps;
            for (int step = 1; step <= steps; ++step) {
                const float distance = step == steps ? end : start + (end - start) * float(step) / float(steps);
                const Sample next = steps == 1 ? far : sample(spoke, distance, last.height, climb_);
                extend(spoke, last, next, distance_halvings);
                last = next;
            }
        }
        return last;
    }

    // Adds the ground from one sample to the next, closing in on any place where the view or the ground breaks.
    void extend(Spoke& spoke, Sample from, Sample to, int halvings) {
        if (!from.seen && !to.seen) return;
        if (from.seen && to.seen && std::abs(to.height - from.height) <= climb_) {
            std::vector<Sample>& line = spoke.stretches.back();
            if (line.size() > 1 && is_straight(line[line.size() - 2], line.back(), to)) line.pop_back();
            line.push_back(to);
        } else if (halvings) {
            const Sample middle = sample(spoke, (from.distance + to.distance) / 2, from.height, climb_);
            extend(spoke, from, middle, halvings - 1);
            extend(spoke, middle, to, halvings - 1);
        } else if (to.seen) {
            spoke.stretches.push_back({to});
        }
    }

    bool is_straight(Sample a, Sample b, Sample c) const {
        const float share = (b.distance - a.distance) / (c.distance - a.distance);
        return std::abs(a.height + (c.height - a.height) * share - b.height) <= tolerance_ / 2;
    }

    // Whether straight lines between two spokes' stretches would be true to the ground between them.
    bool agree(const Spoke& a, const Spoke& b) const {
        if (a.stretches.size() != b.stretches.size()) return false;
        const auto close = [&](Sample p, Sample q) {
            return std::abs(p.height - q.height) <= climb_ &&
                   std::abs(p.distance - q.distance) <= 2 * tolerance_ + p.distance * (b.angle - a.angle) / 2;
        };
        const bool one_wall =
            dot(a.wall_normal, b.wall_normal) > 0.999f && std::abs(dot(a.wall_normal, b.wall - a.wall)) < tolerance_;
        const auto at_wall = [&](const Spoke& spoke, Sample end) {
            return distance(point_of(spoke, end).flat(), spoke.wall.flat()) <= tolerance_;
        };
        for (size_t index = 0; index < a.stretches.size(); ++index) {
            const auto &p = a.stretches[index], &q = b.stretches[index];
            if (!close(p.front(), q.front())) return false;
            if (!close(p.back(), q.back()) && !(one_wall && at_wall(a, p.back()) && at_wall(b, q.back()))) return false;
        }
        return true;
    }

    void fill(const Spoke& a, const Spoke& b, int halvings) {
        if (halvings && allowance_ > 0 && !agree(a, b)) {
            const Spoke middle = trace((a.angle + b.angle) / 2);
            fill(a, middle, halvings - 1);
            fill(middle, b, halvings - 1);
            return;
        }
        // Of spokes that cannot be paired off, the one that sees less stands for both.
        const bool paired = a.stretches.size() == b.stretches.size();
        const Spoke& shorter = a.length_seen() < b.length_seen() ? a : b;
        for (size_t index = 0; index < shorter.stretches.size(); ++index)
            join(a, (paired ? a : shorter).stretches[index], b, (paired ? b : shorter).stretches[index]);
    }

    void join(const Spoke& a, const std::vector<Sample>& p, const Spoke& b, const std::vector<Sample>& q) {
        for (size_t i = 0, j = 0; i + 1 < p.size() || j + 1 < q.size();) {
            const Vec3 first = point_of(a, p[i]), second = point_of(b, q[j]);
            const bool along_p = j + 1 == q.size() || (i + 1 < p.size() && p[i + 1].distance < q[j + 1].distance);
            const Vec3 third = along_p ? point_of(a, p[++i]) : point_of(b, q[++j]);
            if (first.flat() != second.flat() && second.flat() != third.flat() && third.flat() != first.flat())
                ground_.triangles.push_back({first, second, third});
        }
        if (p.front().distance > tolerance_) add_edge(point_of(a, p.front()), point_of(b, q.front()));
        add_edge(point_of(a, p.back()), point_of(b, q.back()));
    }

    void add_side(const Spoke& spoke) {
        for (const std::vector<Sample>& line : spoke.stretches)
            for (size_t index = 1; index < line.size(); ++index)
                add_edge(point_of(spoke, line[index - 1]), point_of(spoke, line[index]));
    }

    // An edge that would hang in the air between two storeys is left out.
    void add_edge(Vec3 a, Vec3 b) {
        if (std::abs(a.y - b.y) <= std::max(climb_, distance(a.flat(), b.flat()))) ground_.outline.push_back({a, b});
    }

    const Scene& scene_;
    const Surface& surface_;
    const Anatomy& anatomy_;
    const Vision& vision_;
    const Body& observer_;
    Body target_;
    const Vision::Cone& cone_;
    const Eye eye_;
    const float stride_, climb_, tolerance_;
    std::vector<Triangle> floors_;  // The last few that were found at the level of the observer's feet.
    int allowance_ = first_samples;
    VisibleGround ground_;
};

}  // namespace

VisibleGround find_visible_ground(const Scene& scene, const Surface& surface, const Anatomy& anatomy,
                                  const Vision& vision, const Body& observer, const Eye& eye, const Body& target) {
    return Surveyor(scene, surface, anatomy, vision, observer, eye, target).survey();
}

}  // namespace navai
