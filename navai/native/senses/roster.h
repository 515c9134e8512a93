// Which slots are of which team, so that to find a few enemies does not take a pass over a crowd of friends.
#pragma once

#include <algorithm>

#include "crowd/body.h"
#include "support/collect.h"

namespace navai {

// It holds the dead and free slots too, so only a change of team or disguise, or a spawning, outdates it.
class Roster {
public:
    // Slots in a row that are of one team, and appear to be of one.
    struct Run {
        int32_t begin, end;
        int16_t team, apparent_team;
    };

    void forget() { runs_.clear(); }

    // It must be called before the other methods, with the same bodies.
    const Roster& of(Bodies bodies) {
        if (!runs_.empty() && size_t(runs_.back().end) == bodies.count) return *this;
        runs_.clear();
        for (int32_t slot = 0; size_t(slot) < bodies.count; ++slot) {
            const int16_t team = bodies[slot].team, apparent = bodies[slot].apparent_team();
            if (slot % longest_run && runs_.back().team == team && runs_.back().apparent_team == apparent)
                ++runs_.back().end;
            else runs_.push_back({slot, slot + 1, team, apparent});
        }
        return *this;
    }

    // The teams of some agents, each once and in order.
    std::vector<int16_t> teams_of(const int32_t* slots, size_t count) const {
        std::vector<int16_t> teams;
        auto run = runs_.end();
        for (const int32_t* slot = slots; slot != slots + count; ++slot) {
            if (run != runs_.end() && run->begin <= *slot && *slot < run->end) continue;
            if (run == runs_.end() || *slot != run->end) run = run_of(*slot);
            else ++run;
            const auto place = std::lower_bound(teams.begin(), teams.end(), run->team);
            if (place == teams.end() || *place != run->team) teams.insert(place, run->team);
        }
        return teams;
    }

    // Calls `visit(slot, list)` for each slot of each run that is `wanted`, and returns the list in order of slot.
    template <class Item, class Wanted, class Visit>
    std::vector<Item> collect(int threads, Wanted wanted, Visit visit) const {
        std::vector<Run> chosen;
        size_t slots = 1;
        for (const Run& run : runs_)
            if (wanted(run)) chosen.push_back(run), slots += size_t(run.end - run.begin);
        const size_t grain = 2 * longest_run * chosen.size() / slots + 1;
        return parallel_collect<Item>(chosen.size(), grain, threads, [&](size_t index, std::vector<Item>& list) {
            for (int32_t slot = chosen[index].begin; slot < chosen[index].end; ++slot) visit(slot, list);
        });
    }

private:
    static constexpr int32_t longest_run = 512;  // So that threads can share a team.

    std::vector<Run>::const_iterator run_of(int32_t slot) const {
        return std::partition_point(runs_.begin(), runs_.end(), [&](const Run& run) { return run.end <= slot; });
    }

    std::vector<Run> runs_;
};

}  // namespace navai
