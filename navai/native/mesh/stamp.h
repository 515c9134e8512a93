// A volume that changes the ground in it.
#pragma once

#include "mesh/tile.h"

namespace navai {

struct Stamp {
    enum Kind : int32_t { area, door, obstacle };

    Kind kind = obstacle;
    int32_t number = 0;  // Of the area or the door.
    Prism prism;
    int32_t lasting_area = -1;  // One that no volume replaces.

    // Doors and obstacles keep an agent's whole body out, so they reach past their outlines.
    float margin(const TileLayout& layout) const {
        return kind == area ? 0 : layout.agent_radius + layout.cell_size / 2;
    }
};

}  // namespace navai
