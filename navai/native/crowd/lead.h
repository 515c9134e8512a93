// A lead: the first stretch of a likely way to a far goal, for an agent to walk while it waits for its route.
#pragma once

#include "route/funnel.h"

namespace navai {

struct Lead {
    int64_t work;
    bool found;  // It is not if the goal turns out to be near, or the way is short or unclear.
    Vec2 end;
};

// It costs about the same however far off the goal is. It takes no link, since there might be no way back.
Lead find_lead(const FilteredGraph& graph, Spot start, Spot goal, float least_length, Corridor& corridor);

}  // namespace navai
