// The walls near the agents that are deciding.
#pragma once

#include "crowd/kernels.h"

namespace navai {

// Sets the walls in each one's body, and in its outlook. Outlooks are by slot within the run.
void find_walls(const StepContext& context, const SlotList& list, Outlook* outlooks);

}  // namespace navai
