// The neighbours that an agent finds before each decision.
#include "crowd/kernels.h"

namespace navai {

void Walker::find_neighbours() {
    float range = search_range(body_);
    body_.neighbour_count = uint8_t(
        context_.kernels.find_nearest(context_, context_.grid, slot_, storey_height(), range, body_.neighbours));
    // In a throng the nearest few are all close by, so next time there is no need to look far.
    body_.search_range = std::max(range * (body_.neighbour_count == neighbour_limit ? 1.15f : 1.4f), 3 * body_.radius);
    if (context_.largest_radius > 0) add_large_neighbours(widest_search(body_));
}

// The nearest are then those whose bodies are, whatever their size.
void Walker::add_large_neighbours(float range) {
    int32_t slots[2 * neighbour_limit];
    std::pair<float, int32_t> ranked[2 * neighbour_limit];
    range += context_.largest_radius;
    int count = context_.kernels.find_nearest(context_, context_.large_grid, slot_, storey_height(), range, slots);
    if (!count) return;
    for (int index = 0, large = count; index < body_.neighbour_count; ++index)
        if (!std::count(slots, slots + large, body_.neighbours[index])) slots[count++] = body_.neighbours[index];
    for (int index = 0; index < count; ++index) {
        const NeighbourState& other = context_.agents[slots[index]];
        const std::pair entry{distance(other.point, point_) - other.radius, slots[index]};
        int place = index;
        for (; place > 0 && entry < ranked[place - 1]; --place) ranked[place] = ranked[place - 1];
        ranked[place] = entry;
    }
    body_.neighbour_count = uint8_t(std::min(count, neighbour_limit));
    for (int index = 0; index < body_.neighbour_count; ++index) body_.neighbours[index] = ranked[index].second;
}

}  // namespace navai
