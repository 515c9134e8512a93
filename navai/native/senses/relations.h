// How each team regards the others.
#pragma once

#include <vector>

#include "crowd/body.h"

namespace navai {

enum class Relation : uint8_t { hostile, neutral, friendly };

constexpr int16_t no_team = -1;  // It is hostile to all.

// Different teams are hostile, unless it is told otherwise.
class Relations {
public:
    Relation between(int32_t team, int32_t other) const {
        if (team == other) return Relation::friendly;
        if (size_t(team) >= rows_.size()) return Relation::hostile;
        const Row& row = rows_[team];
        const auto found = std::lower_bound(row.begin(), row.end(), Entry{int16_t(other), Relation::hostile});
        return found != row.end() && found->first == other ? found->second : Relation::hostile;
    }

    // A disguise fools all but the wearer's friends.
    bool takes_for_enemy(int32_t team, int16_t true_team, int16_t apparent_team) const {
        const Relation truly = between(team, true_team);
        if (apparent_team == true_team) return truly == Relation::hostile;
        return truly != Relation::friendly && between(team, apparent_team) == Relation::hostile;
    }
    bool takes_for_enemy(int32_t team, const Body& other) const {
        return takes_for_enemy(team, other.team, other.apparent_team());
    }

    void set(int16_t team, int16_t other, Relation relation) {
        if (rows_.size() <= size_t(team)) rows_.resize(size_t(team) + 1);
        Row& row = rows_[team];
        const auto found = std::lower_bound(row.begin(), row.end(), Entry{other, Relation::hostile});
        if (found != row.end() && found->first == other) found->second = relation;
        else row.insert(found, {other, relation});
    }

private:
    using Entry = std::pair<int16_t, Relation>;
    using Row = std::vector<Entry>;  // In order of team.

    std::vector<Row> rows_;
};

}  // namespace navai
