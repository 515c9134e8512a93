// The agents that some teams might sense, packed into a grid that is quick to make afresh for every turn.
#pragma once

#include <vector>

#include "senses/roster.h"
#include "senses/vision.h"

namespace navai {

struct Target {
    Vec3 feet;
    int32_t slot, id;
    int16_t stance, team, apparent_team = 0;
};

class TargetGrid {
public:
    TargetGrid(const Origin& origin, Hostility hostility, const Roster& roster, Bodies bodies, float reach, int threads)
        : TargetGrid(enemies_of(origin, hostility, roster, bodies, threads), reach) {}

    TargetGrid(const std::vector<Target>& found, float reach) {
        for (const Target& target : found) bounds_.add(target.feet), stances[target.stance] = true;
        if (found.empty()) return;
        const Vec3 size = bounds_.high - bounds_.low;
        const float most_cells = std::min(std::sqrt(float(found.size())), 256.0f);
        per_metre_ = 1 / std::max({reach / 4, size.x / most_cells, size.z / most_cells, 1e-3f});
        columns_ = int(size.x * per_metre_) + 1, rows_ = int(size.z * per_metre_) + 1;
        const auto cell_of = [&](const Target& target) {
            return row(target.feet.z) * columns_ + column(target.feet.x);
        };
        starts_.assign(size_t(columns_ * rows_) + 2, 0);
        for (const Target& target : found) ++starts_[cell_of(target) + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        all.resize(found.size());
        for (const Target& target : found) all[starts_[cell_of(target) + 1]++] = target;
    }

    std::vector<Target> all;
    bool stances[stance_count] = {};  // Which are among them.

    // Visits at least those within `reach` of a point, seen from above.
    template <class Visit>
    void near(Vec3 point, float reach, Visit visit) const {
        if (all.empty()) return;
        const int first = column(point.x - reach), last = column(point.x + reach);
        for (int at = row(point.z - reach), end = row(point.z + reach); at <= end; ++at)
            for (int32_t index = starts_[at * columns_ + first]; index < starts_[at * columns_ + last + 1]; ++index)
                visit(all[index]);
    }

    // False only if all are further than `reach` from a point, seen from above.
    bool any_near(Vec3 point, float reach) const {
        constexpr size_t few = 16;
        if (all.size() > few) return length_squared(bounds_.gap_to(point).flat()) <= square(1.01f * reach);
        bool any = false;
        for (const Target& target : all) any |= length_squared((target.feet - point).flat()) <= square(reach);
        return any;
    }

private:
    static std::vector<Target> enemies_of(const Origin& origin, Hostility& hostility, const Roster& roster,
                                          Bodies bodies, int threads) {
        return roster.collect<Target>(
            threads, [&](const Roster::Run& run) { return hostility.towards(run.team, run.apparent_team); },
            [&](int32_t slot, std::vector<Target>& found) {
                const Body& body = bodies[slot];
                if (!body.alive) return;
                found.push_back(
                    {origin.to_local(body.position), slot, body.id, body.stance, body.team, body.apparent_team()});
            });
    }

    int column(float x) const { return int(clamp((x - bounds_.low.x) * per_metre_, 0, float(columns_ - 1))); }
    int row(float z) const { return int(clamp((z - bounds_.low.z) * per_metre_, 0, float(rows_ - 1))); }

    Box bounds_;
    float per_metre_ = 1;
    int columns_ = 1, rows_ = 1;
    std::vector<int32_t> starts_;  // By cell, into `all`.
};

}  // namespace navai
