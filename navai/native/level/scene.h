// What blocks a ray now: the level, and the doors and obstacles that stand in it.
#pragma once

#include <memory>

#include "level/geometry_tree.h"
#include "support/box_tree.h"
#include "support/convex.h"

namespace navai {

struct SceneHit {
    float distance = infinity;
    int32_t triangle = -1, prism = -1;  // What was hit: one or the other.
    Vec3 normal;                        // Of unit length, and facing the ray.
};

class Scene {
public:
    // `blocks` says, for each prism, what it stops.
    Scene(std::shared_ptr<const GeometryTree> level, std::vector<Prism> prisms, std::vector<uint8_t> blocks);

    const std::shared_ptr<const GeometryTree> level;

    SceneHit first_hit(Vec3 from, Vec3 direction, float reach, uint8_t kinds) const;
    bool clear(Vec3 from, Vec3 to, uint8_t kinds) const;
    bool clear_of_prisms(Vec3 from, Vec3 to, uint8_t kinds) const;

private:
    void hit_prisms(Vec3 from, Vec3 direction, float reach, uint8_t kinds, SceneHit& hit) const;

    std::vector<Prism> prisms_;
    std::vector<uint8_t> blocks_;
    BoxTree tree_;
};

}  // namespace navai
