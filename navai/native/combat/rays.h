// Rays and shots, against the scene and the agents in it.
#pragma once

#include <optional>

#include "crowd/body.h"
#include "level/scene.h"
#include "senses/relations.h"
#include "senses/roster.h"

namespace navai {

struct Shot {
    Vec3 from, direction;            // The direction is of unit length.
    float reach, radius;             // Only agents feel the radius, so that a shot can pass close by a corner.
    int32_t spared_team, spared_id;  // That team's friends are spared too.
};

struct Impact : SceneHit {
    int32_t slot = -1;
};

// Living agents are upright cylinders, as tall as their stances make them.
class Targets {
public:
    // Only agents that one of `shots` might meet are taken in.
    Targets(const Scene& scene, const Relations& relations, uint8_t kinds, const Roster& roster, Bodies bodies,
            const std::array<float, 3>& stance_heights, const std::vector<Shot>& shots, int threads);

    Impact first(const Shot& shot) const;

    // Nearest first: each face of the level, and each door, obstacle and agent where the shot enters it.
    std::vector<Impact> all(const Shot& shot) const;

private:
    struct Cylinder {
        Vec3 feet;
        float radius, height;
        int32_t slot, id, team;

        Box box() const { return {feet - Vec3{radius, 0, radius}, feet + Vec3{radius, height, radius}}; }
        Impact meet(const Shot& shot, const Relations& relations) const;
    };

    template <class Visit>
    void along(const Shot& shot, const float& reach, Visit visit) const;

    const Scene& scene_;
    const Relations& relations_;
    uint8_t kinds_;
    std::vector<Cylinder> cylinders_;
    std::optional<BoxTree> tree_;
};

}  // namespace navai
