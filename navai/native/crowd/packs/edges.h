// Finding the edges of polygons that are near points. Here the lanes hold one polygon's edges.
#pragma once

#include "crowd/packs/pack.h"

namespace navai::NAVAI_LANES {

inline size_t find_near_edges(const Edge* edges, const Polygon& polygon, Vec2 centre, float reach, int32_t* numbers,
                              float* gaps_squared) {
    const Vec2s point{centre.x, centre.z};
    size_t count = 0;
    for (int32_t first = polygon.first_edge; first < polygon.last_edge; first += width) {
        Rows<Edge> edge;
        for (int lane = 0; lane < width; ++lane) edge.point(lane, edges[std::min(first + lane, polygon.last_edge - 1)]);
        const Vec2s a = edge[&Edge::a], b = edge[&Edge::b], side = b - a;
        const Floats along = dot(point - a, side), whole = length_squared(side);
        const Vec2s closest = select(along <= 0.0f, a, select(along >= whole, b, a + side * (along / whole)));
        const Floats gap_squared = length_squared(closest - point);
        const Ints number = lane_numbers() + first;
        const unsigned near = bits_of((gap_squared <= reach * reach) & (number < polygon.last_edge));
        store_lanes(numbers + count, compressed(number, near));
        store_lanes(gaps_squared + count, compressed(as_bits(gap_squared), near));
        count += set_bits.counts[near];
    }
    return count;
}

}  // namespace navai::NAVAI_LANES
