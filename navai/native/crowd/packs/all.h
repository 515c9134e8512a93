// The kernels, for the width whose namespace NAVAI_LANES names.
#pragma once

#include "crowd/packs/approach.h"
#include "crowd/packs/avoidance.h"
#include "crowd/packs/contact.h"
#include "crowd/packs/edges.h"
#include "crowd/packs/nearest.h"
#include "crowd/packs/stride.h"
#include "crowd/packs/timers.h"

namespace navai::NAVAI_LANES {

const Kernels kernels{run_timers, find_nearest, count_near, find_near_edges, avoid,
                      accelerate, give_way,     stride,     turn_on_link};

}  // namespace navai::NAVAI_LANES
