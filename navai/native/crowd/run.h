// Runs of slots take their step stage by stage. What a stage will need from memory is asked for by the one before.
#pragma once

#include "crowd/crowd.h"

namespace navai {

// Moves everyone, and returns what happened to them in slot order.
std::vector<CrowdEvent> step_runs(const StepContext& context, int threads);

}  // namespace navai
