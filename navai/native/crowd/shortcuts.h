// Which routes new ground might shorten.
#pragma once

#include "crowd/crowd.h"

namespace navai {

// Has those plan again who could pass through one of the `windows`, seen from above, and walk no further than now.
void look_for_shortcuts(const Crowd& crowd, Bodies bodies, const std::vector<Box>& windows);

}  // namespace navai
