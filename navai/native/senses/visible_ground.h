// The ground on which a target would be in an observer's frustum and in its sight, for drawing.
#pragma once

#include <array>
#include <vector>

#include "mesh/surface.h"
#include "senses/vision.h"

namespace navai {

struct VisibleGround {
    std::vector<Triangle> triangles;
    std::vector<std::array<Vec3, 2>> outline;
};

// Only the height and the stance of `target` matter. The ground is that which carries on from the observer's feet:
// up slopes and stairs, and down over edges.
VisibleGround find_visible_ground(const Scene& scene, const Surface& surface, const Anatomy& anatomy,
                                  const Vision& vision, const Body& observer, const Eye& eye, const Body& target);

}  // namespace navai
