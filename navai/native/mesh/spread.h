// Places spread evenly over the ground.
#pragma once

#include "mesh/access.h"

namespace navai {

// For each square of `spacing` and each storey, the open ground nearest the square's middle, if it has any within
// `radius` of `centre`.
std::vector<Vec3> spread_places(const Access& access, Vec3 centre, float radius, float spacing);

}  // namespace navai
