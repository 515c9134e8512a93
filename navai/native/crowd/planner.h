// Finds routes for the agents that want them, within a budget of work. Agents with one goal share a field: a
// single search that spreads out from the goal, kept from step to step, from which each reads off its own way.
#pragma once

#include "crowd/congestion.h"
#include "route/path.h"
#include "route/search.h"

namespace navai {

// All that is needed to make a field again, so a snapshot need not hold the search itself.
// Snapshots store these and `Portal`s as they lie in memory: a change to either needs a new version of that format.
struct FieldRecord {
    Vec3 goal;   // As it was asked for.
    Vec3 point;  // Where routes to it end.
    int32_t polygon, filter, complete;
    int32_t idle_steps;
    int32_t work, finished;
};

struct Field {
    FieldRecord record;
    Search search;
};

// How far a goal may move from where a route leads before the route is worth replacing.
inline float drift_allowed(const Body& body, Vec3 position, Vec3 goal) {
    return 0.1f * distance(position, goal) + 0.25f * body.radius;
}

class Planner {
public:
    struct Task {
        Bodies bodies;
        std::vector<Corridor>& routes;
        const std::vector<std::shared_ptr<const FilteredGraph>>& graphs;
        const std::vector<NeighbourState>& agents;
        const GoalTally& tally;
        const std::vector<int32_t>&planning, &on_leads, &queuing;  // As the survey has them.
        int64_t work;
        int threads;
    };

    // Returns how many agents that had no route now have one.
    size_t plan(const Task& task);

    std::vector<FieldRecord> save() const;
    void restore(const std::vector<FieldRecord>& records,
                 const std::vector<std::shared_ptr<const FilteredGraph>>& graphs);

    std::vector<std::unique_ptr<Field>> fields;
    int32_t next_slot = 0;  // Where the queue of lone agents carries on, so that none is starved.

private:
    int64_t plan_together(const Task& task, const std::vector<int32_t>& group, int64_t spent, bool afresh,
                          std::vector<int32_t>& alone);
    void plan_alone(const Task& task, const std::vector<int32_t>& slots, int64_t work);
    void clear_backlog(const Task& task, const std::vector<int32_t>& slots, int64_t work);
    int64_t serve(const Task& task, const std::vector<int32_t>& queue, int64_t work, int64_t guess, bool may_lead);
    int64_t plan_one(const Task& task, int32_t slot, bool may_lead) const;
    Field* start_field(const FilteredGraph& graph, const FieldRecord& record);

    size_t new_routes_ = 0;
    Congestion congestion_;
};

}  // namespace navai
