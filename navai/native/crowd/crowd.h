// Moves agents over a navmesh. All that it keeps between steps, beyond their bodies, is their routes.
#pragma once

#include "crowd/planner.h"
#include "crowd/survey.h"

namespace navai {

struct CrowdSettings {
    float decision_interval;          // Seconds between an agent's choices of heading.
    float replan_after, stuck_after;  // Seconds without progress.
};

struct CrowdEvent {
    int32_t slot, flag, link;
};

struct Kernels;

// What every agent reads during a step. It touches no body or route but its own.
struct StepContext {
    const Kernels& kernels;
    Bodies bodies;
    std::vector<Corridor>& routes;
    const std::vector<std::shared_ptr<const FilteredGraph>>& graphs;
    const std::vector<NeighbourState>& agents;
    const std::vector<HeightRange>& spans;
    const NeighbourGrid &grid, &large_grid;
    float largest_radius;
    const GoalTally& tally;
    const std::vector<int32_t>& busy_links;  // Single-file links with someone on them, by id, in order.
    const CrowdSettings& settings;
    float dt;
    bool prompt;  // Few routes are new, so their agents can set off at once instead of at their next decision.
};

class Crowd {
public:
    using FilteredGraphs = std::vector<std::shared_ptr<const FilteredGraph>>;

    // One filtered graph for each area filter. Those of one size of agent are on one network, and all have one origin
    // and the same links.
    explicit Crowd(FilteredGraphs graphs);
    Crowd(const Crowd&) = delete;

    // Carries agents and routes over to an edited mesh. Only those whose way has changed plan again, unless
    // `improved` says that a shorter way may have opened for anyone.
    void change_mesh(Bodies bodies, FilteredGraphs graphs, bool improved, int threads);
    // Replaces the filters from number `first` on, with others on the same mesh. Routes stay as they are.
    void set_graphs(size_t first, const FilteredGraphs& graphs);

    // Stands an agent at a place, and forgets its route.
    void put(Bodies bodies, int32_t slot, const Place& place);
    void forget_route(Bodies bodies, int32_t slot);

    // Brings an agent that is not on a link as near as it can to a point. If it can slide there, it keeps its route.
    void correct(Bodies bodies, int32_t slot, Vec3 point);

    // For after `order`, `goal` or `target` has been written.
    void take_order(Bodies bodies, int32_t slot, bool same_kind);
    void finish_link(Bodies bodies, int32_t slot);

    // A step is these two in turn. `work` is the most to spend on routes, in edges searched.
    void plan(Bodies bodies, int64_t work, float squeeze_after, int threads);
    std::vector<CrowdEvent> move(Bodies bodies, const CrowdSettings& settings, float dt, int threads);

    const FilteredGraph& graph(int32_t filter) const { return *graphs_.at(size_t(filter)); }
    const Surface& surface() const { return graphs_[0]->surface; }  // That of the default size.

    std::vector<Corridor> routes;  // By slot.
    Planner planner;

    // Throws std::invalid_argument unless every index in the bodies and routes is sound.
    void check(Bodies bodies) const;
    const FilteredGraphs& graphs() const { return graphs_; }

private:
    void admit_to_links(Bodies bodies);

    FilteredGraphs graphs_;
    Survey survey_;
    std::vector<int32_t> busy_links_;
    size_t new_routes_ = 0;
};

}  // namespace navai
