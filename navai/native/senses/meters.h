// A detection meter for each observer and target, filled by what is seen and raised by what is heard.
#pragma once

#include "senses/host_sight.h"
#include "senses/sound.h"
#include "senses/target_grid.h"
#include "senses/tracks.h"

namespace navai {

// One behaviour's settings. Python fills it as an array of floats.
struct Hearing {
    float footsteps[stance_count];  // How far they carry, by the target's stance.
    float footstep_time, through_door, most_suspicion;
};

// A thing to notice that is not an agent.
struct Clue {
    double position[3];
    float visibility;
    int32_t id, team;
    int32_t found;
};

// What is heard of a target, at first or second hand.
struct Report {
    const double* position;
    int32_t target, target_id;
    float rise, least;  // The meter goes up by the first, and to the second at least.
    bool ally_is_nearer;
    bool felt = false;  // Pain counts even against a target that is in sight.
    int16_t mark = 0;   // For the track's `marked`, unless it is 0.
};

// What an observer's turn has brought: a meter at its top, a target that has come into sight, or its footsteps.
struct News {
    enum Kind : int32_t { topped, seen, heard };

    int32_t target, target_id;
    Kind kind;
};

// Takes in a noise, an alert or pain between turns.
void take_report(Memory& memory, std::vector<Track>& extra, Report report, float most_suspicion, double now);

struct Senses {
    const Scene& scene;
    const Relations& relations;
    const Acoustics& acoustics;
    const Anatomy& anatomy;
    const Vision& vision;
    const Hearing& hearing;
    Bodies bodies;
    Memory* memories;
    ExtraTracks& extra;
    const Clue* clues;
    size_t clue_count;
    double now;
    const ClearLines* clear_lines = nullptr;  // If given, they stand in for the scene.
    const TargetGrid* clue_grid = nullptr;    // From `grid_of_clues`. Without it, each observer tries every clue.

    float clue_reach() const;
    TargetGrid grid_of_clues() const;  // Each one's `slot` is its row.

    // How far off anything in these stances can be sensed.
    float reach(const bool (&stances)[stance_count]) const;

    // Notes which of the host's agents have moved. Their velocity will not do: it lasts for one short step only.
    void watch_feet(const TargetGrid& targets) const;

    // Brings an observer's memory up to `now`.
    std::vector<News> sense(int32_t slot, const TargetGrid& targets) const;

    // The lines that `sense` may want, less those that the scene blocks. It changes nothing.
    std::vector<SightLine> sight_lines(int32_t slot, const TargetGrid& targets) const;
};

}  // namespace navai
