// Moves agents over a navmesh. All that it keeps between steps, beyond their bodies, is their routes.
#pragma once

#include "crowd/planner.h"

namespace navai {

struct CrowdSettings {
    float decision_interval;                         // Seconds between an agent's choices of heading.
    float replan_after, squeeze_after, stuck_after;  // Seconds without progress.
};

struct CrowdEvent {
    int32_t slot, happening, link;
};

// What every agent reads during a step.
struct StepContext {
    const std::vector<std::shared_ptr<const Access>>& accesses;
    const std::vector<Presence>& agents;
    const NeighbourGrid& grid;
    const GoalTally& tally;
    const std::vector<int32_t>& busy_links;  // Single-file links with someone on them, by id, in order.
    const CrowdSettings& settings;
    float dt;
    bool prompt;  // Few routes are new, so their agents can set off at once instead of at their next decision.
};

class Crowd {
public:
    using Accesses = std::vector<std::shared_ptr<const Access>>;

    // One access for each area filter, all on one network.
    explicit Crowd(Accesses accesses);
    Crowd(const Crowd&) = delete;

    // Carries agents and routes over to an edited mesh. Only those whose way has changed plan again, unless
    // `improved` says that a shorter way may have opened for anyone.
    void change_mesh(Bodies bodies, Accesses accesses, bool improved, int threads);

    // Stands an agent at a place, and forgets its route.
    void put(Bodies bodies, int32_t slot, const Place& place);
    void forget_route(Bodies bodies, int32_t slot);

    // Brings an agent that is not on a link as near as it can to a point. If it can slide there, it keeps its route.
    void correct(Bodies bodies, int32_t slot, Vec3 point);

    // For after `order`, `goal` or `target` has been written.
    void take_order(Bodies bodies, int32_t slot, bool same_kind);
    void finish_link(Bodies bodies, int32_t slot);

    // A step is these two in turn. `work` is the most to spend on routes, in edges searched.
    void plan(Bodies bodies, int64_t work, int threads);
    std::vector<CrowdEvent> move(Bodies bodies, const CrowdSettings& settings, float dt, int threads);

    const Access& access(int32_t filter) const { return *accesses_.at(size_t(filter)); }
    const Surface& surface() const { return accesses_[0]->surface; }

    std::vector<Gates> routes;  // By slot.
    Planner planner;

    // Throws std::invalid_argument unless every index in the bodies and routes is sound.
    void check(Bodies bodies) const;
    const Accesses& accesses() const { return accesses_; }

private:
    void survey(Bodies bodies, int threads);
    void admit_to_links(Bodies bodies);
    void fetch_ahead(Bodies bodies, size_t slot, float dt) const;

    Accesses accesses_;
    std::vector<Presence> agents_;
    std::vector<uint8_t> happenings_;
    std::vector<int32_t> busy_links_;
    size_t new_routes_ = 0;
    NeighbourGrid grid_;
    GoalTally tally_;
};

}  // namespace navai
