// Marking volumes on Recast's floor cells: the level's unwalkable ones, and all those of a version 1 snapshot, whose
// routes name the polygons that this gives. Every other volume is cut into finished polygons; see mesh/cutting.h.
#pragma once

#include "bake/baker.h"

struct rcCompactHeightfield;

namespace navai {

// Recast gives a cell six bits. Areas have fixed codes, and each tile hands out the rest to its own doors.
class AreaCodes {
public:
    // Ground marked unwalkable. As the highest code it wins where faces meet, and unlike Recast's null area
    // it is not taken for a kerb to be stepped onto.
    static constexpr uint8_t barred = 63;

    static uint8_t of_area(int32_t area) { return area == unwalkable_area ? barred : uint8_t(area + 1); }
    uint8_t code(int32_t area, int32_t door);
    std::pair<int32_t, int32_t> meaning(uint8_t code) const;  // Area and door.

private:
    std::vector<std::pair<int32_t, int32_t>> doors_;
};

void apply_stamp(const Stamp& stamp, const TileLayout& layout, AreaCodes& codes, rcCompactHeightfield& floors);

}  // namespace navai
