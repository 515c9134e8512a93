// The ground that a stamp takes, as half-planes and a range of heights.
#pragma once

#include "mesh/stamp.h"

namespace navai {

struct HalfPlane {
    double x, z, offset;  // The normal is of unit length, and points out.

    double beyond(Vec2 point) const { return x * point.x + z * point.z - offset; }
};

struct Footprint {
    Footprint(const Stamp& stamp, const TileLayout& layout);

    Stamp::Kind kind;
    int32_t number, lasting_area;
    std::vector<HalfPlane> sides;  // In order round the outline.
    Box box;                       // Its heights are those of the ground that is taken.

    // Cuts `outline` down to the part that is at least `depth` inside.
    void clip(Outline& outline, double depth) const;
};

}  // namespace navai
