// The step of a run of slots, stage by stage. What one stage will need from memory is asked for by the one before.
#pragma once

#include "crowd/crowd.h"

namespace navai {

// `first` is a multiple of `run_length`, and there are no more slots than that.
void step_run(const StepContext& context, size_t first, size_t last, std::vector<CrowdEvent>& events);

}  // namespace navai
