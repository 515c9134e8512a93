#include "bake/stamps.h"

#include <Recast.h>

#include <stdexcept>

namespace navai {

uint8_t AreaCodes::code(int32_t area, int32_t door) {
    if (door < 0) return of_area(area);
    const size_t index = size_t(std::find(doors_.begin(), doors_.end(), std::pair(area, door)) - doors_.begin());
    if (area_limit + 1 + index >= barred) throw std::runtime_error("it holds more than 30 doors");
    if (index == doors_.size()) doors_.emplace_back(area, door);
    return uint8_t(area_limit + 1 + index);
}

std::pair<int32_t, int32_t> AreaCodes::meaning(uint8_t code) const {
    return code <= area_limit ? std::pair(code - 1, -1) : doors_[code - area_limit - 1];
}

void apply_stamp(const Stamp& stamp, const TileLayout& layout, AreaCodes& codes, rcCompactHeightfield& floors) {
    const float margin = stamp.margin(layout);
    const Box box = stamp.prism.bounds().grown({margin, 0, margin});
    const auto cell = [&](float value, int axis, int count) {
        return int(clamp((value - floors.bmin[axis]) / floors.cs, 0, float(count - 1)));
    };
    // A cell's height is up to one layer above the true ground. An area takes the ground that it holds or nearly
    // rests on; a solid thing takes all ground from which an agent would touch it, and even a flat one takes
    // the ground that it lies on.
    const bool solid = stamp.kind != Stamp::area;
    const float lowest = box.low.y - (solid ? layout.agent_height - floors.ch : layout.max_climb);
    const float highest = std::max(box.high.y, (solid ? box.low.y : box.high.y) + 1.5f * floors.ch);
    for (int z = cell(box.low.z, 2, floors.height); z <= cell(box.high.z, 2, floors.height); ++z)
        for (int x = cell(box.low.x, 0, floors.width); x <= cell(box.high.x, 0, floors.width); ++x) {
            const Vec2 centre{floors.bmin[0] + (float(x) + 0.5f) * floors.cs,
                              floors.bmin[2] + (float(z) + 0.5f) * floors.cs};
            if (distance_to(stamp.prism.outline, centre) > margin) continue;
            const rcCompactCell& column = floors.cells[x + z * floors.width];
            for (unsigned span = column.index; span < unsigned(column.index + column.count); ++span) {
                const float height = floors.bmin[1] + float(floors.spans[span].y) * floors.ch;
                uint8_t& code = floors.areas[span];
                if (code == RC_NULL_AREA || height < lowest || height > highest) continue;
                const auto [area, door] = codes.meaning(code);
                code = stamp.kind == Stamp::obstacle ? RC_NULL_AREA
                       : stamp.kind == Stamp::door   ? codes.code(area, stamp.number)
                                                     : codes.code(stamp.number, door);
            }
        }
}

}  // namespace navai
