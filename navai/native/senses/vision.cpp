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

int cast_sight_rays(const Scene& scene, const Anatomy& anatomy, const Body& observer, const Body& target, int enough) {
    const Vec3 eye = anatomy.point(scene.level->origin, observer, 0);
    int clear = 0;
    for (int index = 0; index < sight_points && count_bits(clear) < enough; ++index)
        clear |= int(scene.clear(eye, anatomy.point(scene.level->origin, target, index), blocks_sight)) << index;
    return clear;
}

Enemies::Enemies(const Origin& origin, Bodies bodies, const int32_t* slots, size_t count) {
    for (const int32_t* slot = slots; slot != slots + count; ++slot) include(origin, bodies, bodies[*slot].team);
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
