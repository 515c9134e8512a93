// Runs of slots take their step stage by stage. What a stage will need from memory is asked for by the one before.
#pragma once

#include "crowd/crowd.h"

namespace navai {

// Steps the slots from `first`, which is a multiple of `run_length`, and adds their events in order.
void step_runs(const StepContext& context, size_t first, size_t last, std::vector<CrowdEvent>& events);

}  // namespace navai
