// Whom each agent is to fight: chosen by walking distance, and then kept.
#pragma once

#include "mesh/filtered_graph.h"
#include "senses/tracks.h"
#include "senses/vision.h"

namespace navai {

// Python owns the array of these. A time is minus infinity until it has happened.
struct Choice {
    double asked_at, weighed_at, hurt_at;
    double nearest_then;  // How far the nearest enemy was in a straight line, when they were last weighed.
    double turned_at;     // When it last turned from one living enemy to another.
    int32_t enemy, enemy_id, attacker, attacker_id;
    int32_t former, former_id;  // The one that it turned from.
};

struct Chooser {
    int32_t slot;
    float weapon_range;  // Zero if it has to walk up to its enemy.
    Choice choice;       // Its `enemy_id` is left at zero if it has nobody to fight.
};

struct Battlefield {
    const Scene& scene;
    const Relations& relations;
    const std::map<int16_t, const FilteredGraph*>& graphs;  // By a body's `filter`.
    const Anatomy& anatomy;
    Bodies bodies;
    Memory* memories;
    ExtraTracks& extra;
    double now;
};

// Brings each one's `choice` up to date. Searches stop at a budget of work; those who have waited longest go first,
// and the rest keep their enemy or, lacking one, take the nearest in a straight line that they can reach.
void choose_enemies(const Battlefield& field, std::vector<Chooser>& choosers, int threads);

}  // namespace navai
