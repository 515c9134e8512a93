// The parts of a step that work on several agents at once, one in each lane of a vector. They are written once, in
// packs/, and compiled for each width. A lane's result never depends on the other lanes, so every width gives the same.
#pragma once

#include "crowd/walker.h"
#include "support/lanes.h"

namespace navai {

constexpr size_t run_length = 256;  // The slots that go through the stages of a step together.

// Some of a run's agents.
struct SlotList {
    static constexpr size_t spare = 8;  // Room for a whole vector to be written at the end.

    size_t count = 0;
    int32_t slots[run_length + spare];

    void add_if(bool wanted, int32_t slot) { slots[count] = slot, count += wanted; }
    const int32_t* begin() const { return slots; }
    const int32_t* end() const { return slots + count; }
};

// Which of those who walk have more to do on this step.
struct Agenda {
    SlotList due;         // Their time to decide has come.
    SlotList deciding;    // Those, and any with a new route.
    SlotList near_edges;  // They are likely to need a look at the mesh.
};

struct SlotRange {
    size_t first = 0, last = 0;

    bool empty() const { return first == last; }
};

// `upcoming` is the run that a thread will take next. Kernels ask for its memory a little at a time, as they work.
struct Kernels {
    void (*run_timers)(const StepContext&, const SlotList&, Agenda&);
    // The nearest others to an agent within `range` and on the same storey, nearest first. Returns how many, and sets
    // `range` to the last one's distance if there were as many as fit. One that flies meets those whose spans its own
    // does.
    int (*find_nearest)(const StepContext&, const NeighbourGrid&, int32_t slot, float storey_gap, float& range,
                        int32_t* found);
    // Sets each one's `near_count`.
    void (*count_near)(const StepContext&, const SlotList&);
    // Lists a polygon's edges within `reach` of a point, and returns how many. The arrays need spare room, as lists do.
    size_t (*find_near_edges)(const Edge* edges, const Polygon&, Vec2 point, float reach, int32_t* numbers,
                              float* gaps_squared);
    // Turns each one's preferred velocity away from what it would run into. Outlooks are by slot within the run.
    void (*avoid)(const StepContext&, const SlotList&, const Outlook*);
    // Sets velocities for this step. Those who must first look at their neighbours are added to `touching` instead.
    void (*accelerate)(const StepContext&, const SlotList&, SlotList& touching, SlotRange upcoming);
    void (*give_way)(const StepContext&, const SlotList& touching);
    // Moves and turns them.
    void (*stride)(const StepContext&, const SlotList&, SlotRange upcoming);
    void (*turn_on_link)(const StepContext&, int32_t slot, Vec2 onward);
};

namespace plain {
extern const Kernels kernels;
}

namespace avx2 {
extern const Kernels kernels;
}

// The widest that the processor has, unless the environment variable NAVAI_PLAIN_VECTORS was 1 at the first call.
const Kernels& chosen_kernels();

}  // namespace navai
