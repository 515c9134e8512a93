#include "senses/vision.h"

namespace navai {
namespace {

constexpr size_t most_glances = 48;  // New targets that one observer checks at a time, nearest first.

int count_bits(int bits) { return (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1); }

bool matters_more(const Track& a, const Track& b) {
    if (!a.target_id || !b.target_id) return a.target_id;
    return std::tuple(a.awareness, a.visible, -a.unseen_for) > std::tuple(b.awareness, b.visible, -b.unseen_for);
}

}  // namespace

Sighting frame(const Origin& origin, const Anatomy& anatomy, const Vision& vision, const Body& observer,
               const Body& target) {
    const Vision::Cone& cone = vision.cones[target.stance];
    const Vec3 eye = anatomy.point(origin, observer, 0);
    const auto feet = float(observer.position[1] - origin.y);
    Sighting sighting;
    sighting.distance = distance(origin.to_local(observer.position), origin.to_local(target.position));
    sighting.in_range = sighting.distance <= cone.range;
    for (int index = 0; index < sight_points; ++index) {
        const Vec3 point = anatomy.point(origin, target, index), offset = point - eye;
        const float ahead = dot(offset.flat(), observer.facing.flat()),
                    across = cross(observer.facing.flat(), offset.flat());
        sighting.in_frustum |= sighting.in_range && std::abs(across) <= ahead * cone.tan_half_width &&
                               std::abs(offset.y) <= ahead * cone.tan_half_height;
        sighting.in_radius |= length_squared(offset.flat()) <= square(cone.radius) && point.y >= feet &&
                              point.y <= feet + vision.radius_height;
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

bool Senses::sense(int32_t slot, Memory& memory, double now) const {
    const Origin& origin = scene.level->origin;
    const Body& observer = bodies[slot];
    const auto elapsed = float(now - memory.sensed_at);
    memory.sensed_at = now;
    const int needed = int(vision.rays_needed);
    bool detected = false;
    const auto see = [&](Track& track, const Body& target, float range, int rays) {
        const float farness = std::min(range / std::max(vision.cones[target.stance].range, 1e-6f), 1.0f);
        const float before = track.awareness;
        track.awareness =
            std::min(before + elapsed / (vision.near_time + (vision.far_time - vision.near_time) * farness), 1.0f);
        track.visible = true, track.clear_rays = rays, track.unseen_for = 0;
        std::copy_n(target.position, 3, track.last_known);
        detected |= before < 1 && track.awareness == 1;
    };

    for (Track& track : memory.tracks) {
        const Body* target = bodies.find(track.target, track.target_id);
        if (!target || !target->alive || target->team == observer.team) {
            track = {};
            continue;
        }
        const Sighting sighting = frame(origin, anatomy, vision, observer, *target);
        const int rays =
            sighting.in_view() ? count_bits(cast_sight_rays(scene, anatomy, observer, *target, needed)) : 0;
        if (rays >= needed) {
            see(track, *target, sighting.distance, rays);
            continue;
        }
        track.visible = false, track.clear_rays = 0, track.unseen_for += elapsed;
        if (track.unseen_for <= vision.tracking_time + 1e-4f) std::copy_n(target->position, 3, track.last_known);
        track.awareness = std::max(
            track.awareness - clamp(track.unseen_for - vision.hold_time, 0, elapsed) / vision.drain_time, 0.0f);
        if (track.awareness == 0 && track.unseen_for >= vision.memory_time) track = {};
    }

    // A new target takes a free track, or else that of the least important one out of sight.
    const auto spare_track = [&] {
        Track* spare = nullptr;
        for (Track& track : memory.tracks)
            if (!track.visible && (!spare || matters_more(*spare, track))) spare = &track;
        return spare;
    };
    if (spare_track()) {
        thread_local std::vector<std::pair<float, int32_t>> framed;
        framed.clear();
        float reach = 0, radius = 0;
        for (const Vision::Cone& cone : vision.cones)
            reach = std::max(reach, cone.range), radius = std::max(radius, cone.radius);
        const Vec3 feet = origin.to_local(observer.position);
        const Vec2 facing = observer.facing.flat();
        const auto may_hold = [&](const Box& box) {
            const Vec2 front{facing.x > 0 ? box.high.x : box.low.x, facing.z > 0 ? box.high.z : box.low.z};
            const bool near = length_squared(box.gap_to(feet).flat()) <= square(std::max(reach, radius));
            return near && dot(front - feet.flat(), facing) >= -radius ? 0.0f : 1.0f;
        };
        const Enemies::Side& side = enemies.of(observer.team);
        side.tree.search(1.0f, may_hold, [&](int32_t index) {
            const Body& target = bodies[side.slots[index]];
            const auto tracked = [&](const Track& track) { return track.target_id == target.id; };
            if (std::any_of(std::begin(memory.tracks), std::end(memory.tracks), tracked)) return;
            if (const Sighting sighting = frame(origin, anatomy, vision, observer, target); sighting.in_view())
                framed.emplace_back(sighting.distance, side.slots[index]);
        });
        const size_t count = std::min(framed.size(), most_glances);
        std::partial_sort(framed.begin(), framed.begin() + ptrdiff_t(count), framed.end());
        Track* spare = spare_track();
        for (size_t index = 0; index < count && spare; ++index) {
            const Body& target = bodies[framed[index].second];
            const int rays = count_bits(cast_sight_rays(scene, anatomy, observer, target, needed));
            if (rays < needed) continue;
            *spare = {};
            spare->target = framed[index].second, spare->target_id = target.id;
            see(*spare, target, framed[index].first, rays);
            spare = spare_track();
        }
    }

    const Track& best = *std::min_element(std::begin(memory.tracks), std::end(memory.tracks), matters_more);
    Track& focus = memory.focus;
    if (best.target_id) focus = best;
    else focus.target_id = focus.visible = focus.clear_rays = 0, focus.awareness = 0, focus.unseen_for += elapsed;
    return detected;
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
