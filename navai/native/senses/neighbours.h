// The nearest few of a set of agents.
#pragma once

#include <algorithm>
#include <map>

#include "senses/vision.h"
#include "support/box_tree.h"

namespace navai {

// The nearest of those that it is offered, in order. Of two that are equally near, the lower slot comes first.
class NearestFew {
public:
    static constexpr size_t limit = 256;

    // It fills `found` with `most` slots, and -1 where there are too few. `most` is from 1 to `limit`.
    // Unless it is `strict`, any that stand on the very spot will do. That spares each of a heap a visit to all the
    // rest.
    NearestFew(float radius, size_t most, int32_t* found, bool strict)
        : reach(std::nextafter(radius, infinity)), most_(most), strict_(strict), found_(found) {
        std::fill_n(found, most, -1);
    }

    void offer(int32_t slot, float range) {
        const auto beats = [&](size_t place) {
            return range < ranges_[place] || (range == ranges_[place] && slot < found_[place]);
        };
        if (!(range < reach) || (count_ == most_ && !beats(most_ - 1))) return;
        size_t place = count_ < most_ ? count_++ : most_ - 1;
        for (; place && beats(place - 1); --place)
            ranges_[place] = ranges_[place - 1], found_[place] = found_[place - 1];
        ranges_[place] = range, found_[place] = slot;
        if (count_ == most_)
            reach = strict_ || ranges_[most_ - 1] > 0 ? std::nextafter(ranges_[most_ - 1], infinity) : 0;
    }

    float reach;  // Only what is nearer than this can still get in.

private:
    size_t most_, count_ = 0;
    bool strict_;
    int32_t* found_;
    float ranges_[limit];
};

// The living among some agents: all, or one team's enemies. They are those listed or, with no list, the first `count`.
struct Among {
    const int32_t* slots;
    size_t count;
    const Relations* relations = nullptr;
    int16_t enemies_of = no_team;

    bool takes(int16_t team, int16_t apparent_team) const {
        return !relations || relations->takes_for_enemy(enemies_of, team, apparent_team);
    }

    template <class Visit>
    void for_each(Bodies bodies, Visit visit) const {
        for (size_t index = 0; index < count; ++index) {
            const int32_t slot = slots ? slots[index] : int32_t(index);
            if (bodies[slot].alive && takes(bodies[slot].team, bodies[slot].apparent_team())) visit(slot);
        }
    }
};

// A tree over where some agents stand.
class Neighbourhood {
public:
    Neighbourhood(const Origin& origin, Bodies bodies, Among among) {
        std::vector<Box> boxes;
        among.for_each(bodies, [&](int32_t slot) {
            const Vec3 feet = origin.to_local(bodies[slot].position);
            members_.push_back({feet, slot, bodies[slot].team, bodies[slot].apparent_team()}),
                boxes.push_back({feet, feet});
        });
        tree_ = BoxTree(boxes);
    }

    void offer_near(Vec3 feet, int32_t asker, Among among, NearestFew& nearest) const {
        tree_.search(
            nearest.reach, [&](const Box& box) { return length(box.gap_to(feet)); },
            [&](int32_t index) {
                const Member& other = members_[index];
                if (other.slot != asker && among.takes(other.team, other.apparent_team))
                    nearest.offer(other.slot, distance(feet, other.feet));
            });
    }

private:
    struct Member {
        Vec3 feet;
        int32_t slot;
        int16_t team, apparent_team;
    };

    std::vector<Member> members_;
    BoxTree tree_;
};

// Offers those near an agent: from a tree that holds at least all of `among`, or with none by a pass over them.
inline void offer_near(const Origin& origin, Bodies bodies, Among among, const Neighbourhood* tree, int32_t asker,
                       NearestFew& nearest) {
    const Vec3 feet = origin.to_local(bodies[asker].position);
    if (tree) return tree->offer_near(feet, asker, among, nearest);
    among.for_each(bodies, [&](int32_t slot) {
        if (slot != asker) nearest.offer(slot, distance(feet, origin.to_local(bodies[slot].position)));
    });
}

// A world's trees, each made once enough agents have asked to pay for it, and kept until somebody moves.
class Proximity {
public:
    // A call for more than these always has a tree, and need not be strict. So no answer depends on earlier calls.
    static constexpr size_t few = 32;

    // For when any agent's position, team or life changes, or the table's rows or the relations do.
    void forget() { trees_.clear(), team_sizes_.clear(), asked_ = 0; }

    // A tree for one of a call's askers, or null. A large team has one of its enemies alone, and small ones share
    // that of everybody.
    const Neighbourhood* tree_for(const Origin& origin, Bodies bodies, Among among, size_t askers) {
        constexpr size_t most_trees = 8;
        if (++asked_ <= few && askers <= few) return nullptr;
        if (among.relations && team_sizes_.empty())
            Among{nullptr, bodies.count}.for_each(bodies, [&](int32_t slot) { ++team_sizes_[bodies[slot].team]; });
        const auto team = team_sizes_.find(among.enemies_of);
        if (team == team_sizes_.end() || team->second * most_trees < bodies.count) among = {nullptr, bodies.count};
        return &trees_.try_emplace(among.enemies_of, origin, bodies, among).first->second;
    }

private:
    std::map<int16_t, Neighbourhood> trees_;
    std::map<int16_t, size_t> team_sizes_;
    size_t asked_ = 0;
};

}  // namespace navai
