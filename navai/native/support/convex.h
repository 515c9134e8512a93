// Convex outlines in the ground plane, wound so that the inside is on the left of each edge.
#pragma once

#include <vector>

#include "support/geometry.h"

namespace navai {

using Outline = std::vector<Vec2>;

inline float signed_area(const Outline& outline) {
    double twice = 0;
    for (size_t i = 2; i < outline.size(); ++i) twice += orient(outline[0], outline[i - 1], outline[i]);
    return float(twice / 2);
}

inline Vec2 middle(const Outline& outline) {
    Vec2 sum;
    for (Vec2 point : outline) sum += point - outline[0];
    return outline[0] + sum * (1.0f / float(outline.size()));
}

// Zero inside.
inline float distance_to(const Outline& outline, Vec2 point) {
    float nearest = infinity;
    bool inside = outline.size() > 2;
    for (size_t i = 0, j = outline.size() - 1; i < outline.size(); j = i++) {
        inside = inside && orient(outline[j], outline[i], point) >= 0;
        nearest = std::min(nearest, length_squared(closest_on_segment(point, outline[j], outline[i]) - point));
    }
    return inside ? 0 : std::sqrt(nearest);
}

// Cuts `outline` down to the part inside `window`.
inline void clip(Outline& outline, const Outline& window) {
    thread_local Outline kept;
    for (size_t i = 0, j = window.size() - 1; i < window.size() && !outline.empty(); j = i++) {
        kept.clear();
        Vec2 from = outline.back();
        double from_side = orient(window[j], window[i], from);
        for (Vec2 to : outline) {
            const double to_side = orient(window[j], window[i], to);
            if ((from_side < 0) != (to_side < 0))
                kept.push_back(lerp(from, to, float(from_side / (from_side - to_side))));
            if (to_side >= 0) kept.push_back(to);
            from = to, from_side = to_side;
        }
        outline.swap(kept);
    }
}

// An upright prism: the shape of obstacles, doors and area volumes.
struct Prism {
    Outline outline;
    float bottom = 0, top = 0;

    Box bounds() const {
        Box box;
        for (Vec2 point : outline) box.add(raised(point, bottom)), box.add(raised(point, top));
        return box;
    }
};

}  // namespace navai
