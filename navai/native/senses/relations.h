// How each team regards the others.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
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

// Whether any of some teams takes an agent for an enemy. Each answer is worked out once.
class Hostility {
public:
    Hostility(const Relations& relations, std::vector<int16_t> teams)
        : relations_(relations), teams_(std::move(teams)) {}

    bool towards(const Body& body) { return towards(body.team, body.apparent_team()); }

    bool towards(int16_t team, int16_t apparent_team) {
        if (teams_.size() == 1) return relations_.takes_for_enemy(teams_[0], team, apparent_team);
        const auto number = size_t(uint16_t(team));
        if (undisguised_.size() <= number) undisguised_.resize(number + 1);
        Answer& answer = apparent_team == team ? undisguised_[number] : disguised_[{team, apparent_team}];
        if (!answer)
            answer = std::any_of(teams_.begin(), teams_.end(),
                                 [&](int16_t each) { return relations_.takes_for_enemy(each, team, apparent_team); });
        return *answer;
    }

private:
    using Answer = std::optional<bool>;

    const Relations& relations_;
    std::vector<int16_t> teams_;
    std::vector<Answer> undisguised_;
    std::map<std::pair<int16_t, int16_t>, Answer> disguised_;
};

}  // namespace navai
