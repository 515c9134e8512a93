// The funnel algorithm: from a corridor to the corners of the taut line through them.
#pragma once

#include "mesh/walk.h"

namespace navai {

struct Corner {
    enum Kind : uint8_t {
        left,  // The line bends left round the end of an edge.
        right,
        pin,
        link,  // A link starts here.
        end,
        horizon,  // No bend within the portals that were looked at.
    };

    Vec2 point;
    size_t portal = 0;  // The portal that it is on; for the end, one past the last.
    Kind kind = end;
    Vec2 other_side{};  // For a bend: the point that bounds the view on its far side.
};

// The first corner seen from `apex`, which lies just before `corridor[first]`. Looks at up to `limit` portals.
inline Corner next_corner(const Network& network, const Corridor& corridor, size_t first, Vec2 apex, Vec2 end,
                          size_t limit = size_t(-1)) {
    const Edge* edges = network.surface->edges.data();
    Corner left{apex, 0, Corner::left}, right{apex, 0, Corner::right};
    bool open = true;  // Nothing narrows the view yet.
    for (size_t index = first;; ++index) {
        Corner last{end, index, Corner::end};
        Vec2 a = end, b = end;
        bool final = true;
        if (index < corridor.size()) {
            const Portal portal = corridor[index];
            if (portal.is_link()) {
                last = {network.crossings[portal.index()].from.point.flat(), index, Corner::link};
            } else if (const Edge& edge = edges[portal.index()]; !portal.is_plain()) {
                last = {lerp(edge.a, edge.b, portal.pin()), index, Corner::pin};
            } else if (index - first >= limit) {
                last = {closest_on_segment(end, edge.a, edge.b), index, Corner::horizon};
            } else {
                a = edge.a, b = edge.b, final = false;
            }
            if (final) a = b = last.point;
        }
        if (open) {
            if (final) return last;
            const float slack = rounding_at(apex);
            if (length_squared(closest_on_segment(apex, a, b) - apex) <= square(slack)) continue;  // Already there.
            right.point = a, left.point = b, right.portal = left.portal = index, open = false;
            continue;
        }
        const bool narrows_left = orient(apex, left.point, b) <= 0, narrows_right = orient(apex, right.point, a) >= 0;
        if (narrows_left && orient(apex, right.point, b) < 0) return right.other_side = left.point, right;
        if (narrows_right && orient(apex, left.point, a) > 0) return left.other_side = right.point, left;
        if (final) {
            if (narrows_left || narrows_right) return last;
            left.other_side = right.point, right.other_side = left.point;
            return distance(left.point, a) + distance(apex, left.point) <
                           distance(right.point, a) + distance(apex, right.point)
                       ? left
                       : right;
        }
        if (narrows_left) left.point = b, left.portal = index;
        if (narrows_right) right.point = a, right.portal = index;
    }
}

// Where the line goes on from, after a corner.
inline Spot beyond(const Network& network, const Corridor& corridor, const Corner& corner) {
    const int32_t index = corridor[corner.portal].index();
    return corner.kind == Corner::link ? Spot(network.crossings[index].to)
                                       : Spot{network.surface->edges[index].across, corner.point};
}

// Every corner after `start`; the last is the end.
inline void find_corners(const Network& network, const Corridor& corridor, Vec2 start, Vec2 end,
                         std::vector<Corner>& corners) {
    corners.clear();
    for (size_t first = 0;;) {
        const Corner& corner = corners.emplace_back(next_corner(network, corridor, first, start, end));
        if (corner.kind == Corner::end) return;
        start = beyond(network, corridor, corner).point, first = corner.portal + 1;
    }
}

}  // namespace navai
