#include "senses/vision.h"

namespace navai {

Eye::Gaze Eye::find_gaze() const {
    Gaze gaze{pitch(), pitch()};
    if (body_.external && memory_.pitch != 0) return gaze;  // The host aims it, as it does a camera.
    const auto include = [&](float up, float ahead) {
        const float angle = portable::atan2(up, ahead);
        gaze = {std::min(gaze.lowest, angle), std::max(gaze.highest, angle)};
    };
    const auto attend_to = [&](Vec3 mark) {
        const Vec3 offset = mark - point;
        if (const float level = dot(offset.flat(), facing); level > 0)
            include(offset.y, std::max(level, length(offset.flat()) / 2));
    };
    const Origin& origin = scene_.level->origin;
    if (body_.look == Look::point) attend_to(body_.look_at);
    if (const Body* other = body_.look == Look::agent ? bodies_.find(body_.look_target, body_.look_target_id) : nullptr)
        attend_to(anatomy_.point(origin, *other, 1));
    if (const Track& focus = memory_.focus; focus.target_id && focus.awareness > 0) {
        const Body* seen = focus.visible ? bodies_.find(focus.target, focus.target_id) : nullptr;
        attend_to(seen ? anatomy_.point(origin, *seen, 1)
                       : origin.to_local(focus.last_known) + Vec3{0, body_.height / 2, 0});
    }

    if (body_.altitude > 0) {  // It watches the ground just ahead.
        constexpr float just_ahead = 2;
        include(-body_.altitude, just_ahead);
        return gaze;
    }

    // The ground is followed for a few strides, up to any wall or drop. One change of height is a kerb, and no slope.
    constexpr int strides = 6;
    const float stride = 0.3f * body_.height, step = 1.5f * stride;
    Vec3 last = feet;
    float first_height = feet.y;
    for (int index = 0, changes = 0; index <= strides; ++index) {
        const Vec3 above = raised(feet.flat() + facing * (stride * float(index)), last.y + step);
        if (index && !scene_.clear(last + Vec3{0, step, 0}, above, blocks_bodies)) break;
        const float drop = scene_.level->first_hit(above, {0, -1, 0}, 2 * step, blocks_bodies).distance;
        if (!(drop <= 2 * step)) break;
        last = above - Vec3{0, drop, 0};
        if (!index) first_height = last.y;
        else if (std::abs(drop - step) > stride / 16 && ++changes > 1)
            include(last.y - first_height, stride * float(index));
    }
    return gaze;
}

Sighting frame(const Origin& origin, const Anatomy& anatomy, const Vision& vision, const Eye& eye, const Body& target) {
    const Vision::Cone& cone = vision.cones[target.stance];
    Sighting sighting;
    sighting.distance = distance(eye.feet, origin.to_local(target.position));
    sighting.in_range = sighting.distance <= cone.range;
    for (int index = 0; index < sight_points; ++index) {
        const Vec3 point = anatomy.point(origin, target, index);
        sighting.in_frustum |= sighting.in_range && eye.frames(cone, point);
        sighting.in_radius |= eye.touches(vision, cone, point);
    }
    return sighting;
}

int cast_sight_rays(const Scene& scene, const Anatomy& anatomy, const Body& observer, const Body& target, int enough,
                    int allowed) {
    const Vec3 eye = anatomy.point(scene.level->origin, observer, 0);
    int clear = 0;
    for (int index = 0; index < sight_points && count_bits(clear) < enough; ++index)
        if (allowed >> index & 1)
            clear |= int(scene.clear(eye, anatomy.point(scene.level->origin, target, index), blocks_sight)) << index;
    return clear;
}

uint8_t check_sight(const Scene& scene, const Anatomy& anatomy, const Vision& vision, const Body& observer,
                    const Eye& eye, const Body& target, float dimness, uint8_t wanted, uint8_t allowed) {
    const Origin& origin = scene.level->origin;
    const Sighting seen = frame(origin, anatomy, vision, eye, target);
    int bits = seen.in_range * SightCheck::in_range | seen.in_frustum * SightCheck::in_frustum |
               seen.in_radius * SightCheck::in_radius;
    const bool may_see = seen.in_view() && dimness < 1 && observer.alive;
    if (wanted & (SightCheck::rays | SightCheck::line_of_sight) || (wanted & SightCheck::visible && may_see)) {
        const int needed = int(vision.rays_needed), enough = wanted & SightCheck::rays ? sight_points : needed;
        bits |= cast_sight_rays(scene, anatomy, observer, target, enough, allowed);
        if (count_bits(bits) >= needed) bits |= SightCheck::line_of_sight | may_see * SightCheck::visible;
    }
    return uint8_t(bits & wanted);
}

// A large team has a tree of its enemies alone. Small ones share a tree of any of theirs, and pass over the rest.
Enemies::Enemies(const Origin& origin, const Relations& relations, Bodies bodies, const std::vector<int16_t>& teams)
    : origin_(origin), relations_(relations), bodies_(bodies) {
    constexpr size_t few_askers = 16, most_trees = 8;
    if (teams.size() <= few_askers) return;
    std::map<int16_t, size_t> askers;
    for (const int16_t team : teams) ++askers[team];
    std::vector<int16_t> small;
    for (const auto& [team, count] : askers) {
        if (count * most_trees >= teams.size()) sides_.emplace(team, enemies_of({relations, {team}}));
        else small.push_back(team);
    }
    if (!small.empty()) sides_.emplace(no_team, enemies_of({relations, small}));
}

Enemies::Side Enemies::enemies_of(Hostility hostility) const {
    Side side;
    std::vector<Box> boxes;
    for (size_t slot = 0; slot < bodies_.count; ++slot) {
        const Body& body = bodies_[slot];
        if (!body.alive || !hostility.towards(body)) continue;
        const Vec3 feet = origin_.to_local(body.position);
        side.slots.push_back(int32_t(slot));
        boxes.push_back({feet - Vec3{body.radius, 0, body.radius}, feet + Vec3{body.radius, body.height, body.radius}});
    }
    side.tree = BoxTree(boxes);
    return side;
}

int32_t Enemies::nearest_to(const Body& body) const {
    const Vec3 feet = origin_.to_local(body.position);
    float least = infinity;
    int32_t nearest = -1;
    search(
        body, least, [](float range) { return range; },
        [&](int32_t slot) {
            const float range = distance(feet, origin_.to_local(bodies_[slot].position));
            if (range < least || (range == least && slot < nearest)) least = range, nearest = slot;
        });
    return nearest;
}

}  // namespace navai
