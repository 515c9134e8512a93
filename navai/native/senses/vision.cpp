#include "senses/vision.h"

namespace navai {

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

uint8_t check_sight(const Scene& scene, const Anatomy& anatomy, const Vision& vision, const Body& observer, float pitch,
                    const Body& target, float dimness, uint8_t wanted, uint8_t allowed) {
    const Origin& origin = scene.level->origin;
    const Eye eye(origin, anatomy, observer, pitch);
    const Sighting seen = frame(origin, anatomy, vision, eye, target);
    int bits = seen.in_range * SightCheck::in_range | seen.in_frustum * SightCheck::in_frustum |
               seen.in_radius * SightCheck::in_radius;
    const bool may_see = seen.in_view() && dimness < 1;
    if (wanted & (SightCheck::rays | SightCheck::line_of_sight) || (wanted & SightCheck::visible && may_see)) {
        const int needed = int(vision.rays_needed), enough = wanted & SightCheck::rays ? sight_points : needed;
        bits |= cast_sight_rays(scene, anatomy, observer, target, enough, allowed);
        if (count_bits(bits) >= needed) bits |= SightCheck::line_of_sight | may_see * SightCheck::visible;
    }
    return uint8_t(bits & wanted);
}

void Enemies::include(const Origin& origin, Bodies bodies, int16_t team) {
    const auto [entry, fresh] = sides_.try_emplace(team);
    if (!fresh) return;
    std::vector<Box> boxes;
    for (size_t slot = 0; slot < bodies.count; ++slot) {
        const Body& body = bodies[slot];
        if (body.team == team || !body.id || !body.alive) continue;
        const Vec3 feet = origin.to_local(body.position);
        entry->second.slots.push_back(int32_t(slot));
        boxes.push_back({feet - Vec3{body.radius, 0, body.radius}, feet + Vec3{body.radius, body.height, body.radius}});
    }
    entry->second.tree = BoxTree(boxes);
}

int32_t nearest_enemy(const Origin& origin, Bodies bodies, const Enemies& enemies, const Body& body) {
    const Enemies::Side& side = enemies.of(body.team);
    const Vec3 feet = origin.to_local(body.position);
    float least = infinity;
    int32_t nearest = -1;
    side.tree.search(
        least, [&](const Box& box) { return length(box.gap_to(feet)); },
        [&](int32_t index) {
            const float range = distance(feet, origin.to_local(bodies[side.slots[index]].position));
            if (range < least) least = range, nearest = side.slots[index];
        });
    return nearest;
}

}  // namespace navai
