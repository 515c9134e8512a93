// The survey that starts a step: one pass over the bodies, on all threads, for everything that concerns more than one.
// Nothing that it keeps from step to step alters what it finds.
#pragma once

#include "crowd/neighbour_state.h"

namespace navai {

class Survey {
public:
    void take(Bodies bodies, const Origin& origin, float usual_radius, float squeeze_after, int threads);

    std::vector<NeighbourState> agents;
    std::vector<HeightRange> spans;  // Empty if nobody flies.
    NeighbourGrid grid, large_grid;  // A large body's centre is too far off to be among anyone's nearest.
    float largest_radius = 0;        // 0 if none is large.
    GoalTally tally;
    // Slots in order: those who want a route, can wait for one on a lead, have noted a bottleneck, and are on a link or
    // at one.
    std::vector<int32_t> planning, on_leads, queuing, at_links;

private:
    // What one sheet of slots adds to the above.
    struct alignas(64) Sheet {
        std::vector<int32_t> planning, on_leads, queuing, at_links;
        std::vector<GoalTally::Change> changes;
        float least_radius, most_radius;
        bool any_flies;
    };

    void fill(size_t number, Bodies bodies, const Origin& origin, float squeeze_after);
    void measure_spans(Bodies bodies, int threads);

    std::vector<Sheet> sheets_;
};

}  // namespace navai
