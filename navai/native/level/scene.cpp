#include "level/scene.h"

#include <stdexcept>

namespace navai {
namespace {

// The stretch of a ray that is behind every plane so far.
struct Stretch {
    float entry, exit;
    Vec3 normal;

    void cut(Vec3 outward, float outside_by, Vec3 direction) {
        const float rate = dot(outward, direction);
        if (rate == 0 && outside_by > 0) exit = -infinity;
        if (rate > 0) exit = std::min(exit, -outside_by / rate);
        if (rate < 0 && -outside_by / rate > entry) entry = -outside_by / rate, normal = outward;
    }
};

}  // namespace

Scene::Scene(std::shared_ptr<const GeometryTree> geometry, std::vector<Prism> prisms, std::vector<uint8_t> blocks)
    : level(std::move(geometry)), prisms_(std::move(prisms)), blocks_(std::move(blocks)) {
    if (blocks_.size() != prisms_.size()) throw std::invalid_argument("each prism needs its blocking flags");
    std::vector<Box> boxes;
    for (const Prism& prism : prisms_) boxes.push_back(prism.bounds());
    tree_ = BoxTree(boxes);
}

// A ray that starts inside a prism leaves it freely, so that an agent under a dropped crate is not blind.
void Scene::hit_prisms(Vec3 from, Vec3 direction, float reach, uint8_t kinds, SceneHit& hit) const {
    const auto entry_of = [&](const Box& box) {
        Stretch stretch{0, reach, {}};
        for (Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
            stretch.cut(axis, dot(axis, from - box.high), direction);
            stretch.cut(axis * -1, dot(axis, box.low - from), direction);
        }
        return stretch.entry <= stretch.exit ? stretch.entry : infinity;
    };
    tree_.search(hit.distance, entry_of, [&](int32_t index) {
        if (!(blocks_[index] & kinds)) return;
        const auto& [outline, bottom, top] = prisms_[index];
        Stretch stretch{-infinity, reach, {}};
        stretch.cut({0, 1, 0}, from.y - top, direction);
        stretch.cut({0, -1, 0}, bottom - from.y, direction);
        for (size_t i = 0, j = outline.size() - 1; i < outline.size(); j = i++) {
            const Vec2 outward = unit(left_of(outline[j] - outline[i]));
            stretch.cut(raised(outward, 0), dot(outward, from.flat() - outline[i]), direction);
        }
        if (stretch.entry >= 0 && stretch.entry <= stretch.exit && stretch.entry < hit.distance)
            hit = {stretch.entry, -1, index, stretch.normal};
    });
}

SceneHit Scene::first_hit(Vec3 from, Vec3 direction, float reach, uint8_t kinds) const {
    SceneHit hit;
    if (const RayHit first = level->first_hit(from, direction, reach, kinds); first.triangle >= 0) {
        const Vec3 normal = level->triangle(first.triangle).normal();
        hit = {first.distance, first.triangle, -1, normal * ((dot(normal, direction) > 0 ? -1 : 1) / length(normal))};
    }
    if (!prisms_.empty()) hit_prisms(from, direction, reach, kinds, hit);
    return hit;
}

bool Scene::clear(Vec3 from, Vec3 to, uint8_t kinds) const {
    return !level->any_hit(from, to - from, 1, kinds) && clear_of_prisms(from, to, kinds);
}

bool Scene::clear_of_prisms(Vec3 from, Vec3 to, uint8_t kinds) const {
    SceneHit hit;
    if (!prisms_.empty()) hit_prisms(from, to - from, 1, kinds, hit);
    return hit.prism < 0;
}

}  // namespace navai
