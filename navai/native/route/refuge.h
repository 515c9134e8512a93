// Where to run from a threat.
#pragma once

#include "mesh/filtered_graph.h"

namespace navai {

struct Flight {
    Place start;
    Vec2 facing;  // The way to go if the threat is on the very spot.
    Vec3 threat;
    float enough, aim;  // Straight distances from the threat: the least that will do, and the one to stop at.
};

struct Refuge {
    Place place;
    int64_t work = 0;
};

// The place that is far enough and soonest reached, counting a way that leads towards the threat as longer.
// If a bounded search finds none, the furthest that it did find.
Refuge find_refuge(const FilteredGraph& graph, const Flight& flight);

}  // namespace navai
