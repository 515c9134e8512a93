// The start of an agent's step: whether it is time to decide.
#pragma once

#include "crowd/packs/pack.h"

namespace navai::NAVAI_LANES {

inline void run_timers(const StepContext& context, const SlotList& list, Agenda& agenda) {
    for (size_t first = 0; first < list.count; first += width) {
        const Pack pack(context, list, first);
        const Floats left = pack[&Body::until_decision] - context.dt;
        const Mask due = left <= 0.0f;
        Mask decides = due;
        if (context.prompt)
            decides = due | (pack.is(&Body::has_route) & ~pack.is(&Body::settled) & is_zero(pack[&Body::heading]));
        const Vec2s move = pack[&Body::velocity] * context.dt;
        const Mask near_edge = ~is_zero(move) & ((square(pack[&Body::clearance]) < 1.2f * length_squared(move)) |
                                                 (pack[&Body::edge_gap] + dot(move, pack[&Body::edge_normal]) < 0.0f));
        pack.set(&Body::since_plan, pack[&Body::since_plan] + context.dt);
        pack.set(&Body::until_decision, select(due, max(left + context.settings.decision_interval, 0.0f), left));
        pack.add_to(agenda.due, due), pack.add_to(agenda.deciding, decides), pack.add_to(agenda.near_edges, near_edge);
    }
}

}  // namespace navai::NAVAI_LANES
