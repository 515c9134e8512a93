// What a point sees between two rays, and how much of an edge that is.
#pragma once

#include "mesh/surface.h"
#include "support/double2.h"

namespace navai {

// A direction from a root. The difference of two floats fits a double, so two roots on one line agree on which side of
// it a vertex lies, and no vertex slips between their views.
struct Ray {
    double x = 0, z = 0;

    static Ray between(Vec2 from, Vec2 to) { return {double(to.x) - from.x, double(to.z) - from.z}; }
    double length_squared() const { return x * x + z * z; }
};

inline double cross(Ray a, Ray b) { return a.x * b.z - a.z * b.x; }

// The part of an edge that a root sees, in metres along the edge from its `a`.
struct Interval {
    float first, last;
    float root_along, root_off;  // Where the root is, in the same frame.
    Vec2 direction;              // Of the edge.

    float from_root(float along) const { return length(Vec2{along - root_along, root_off}); }
};

// The first lane of each pair is for the right-hand ray, and the second for the left.
class Wedge {
public:
    static constexpr int right = 1, left = 2;

    // No bound on either side.
    Wedge() = default;
    static Wedge right_of(Ray ray) { return {{0, -ray.x}, {0, -ray.z}, {1, 0}}; }
    static Wedge left_of(Ray ray) { return {{ray.x, 0}, {ray.z, 0}, {0, 1}}; }

    // How far inside each ray another lies, times the bounding ray's length.
    Double2 inside(Ray ray) const { return inside(ray.x, ray.z); }

    bool holds(Ray ray) const { return !inside(ray).negative(); }

    // For a point that rounding may have put just outside its polygon.
    bool nearly_holds(Vec2 root, Vec2 point) const {
        const Double2 sides = inside(Ray::between(root, point));
        const Double2 room = (x_ * x_ + z_ * z_) * square(rounding_at(point)) - sides * sides;
        return !(sides.negative() & room.negative());
    }

    // The part that passes through an edge which faces the root and is in view.
    Wedge through(Vec2 root, const Edge& edge) const {
        const auto [x, z] = ends_of(root, edge);
        const Double2 sides = inside(x, z), signs(1, -1);
        return {select(sides, x * signs, x_), select(sides, z * signs, z_), 0};
    }

    Interval interval_of(Vec2 root, const Edge& edge) const {
        const auto [x, z] = ends_of(root, edge);
        const Double2 cut = max(Double2(0) - inside(x, z), 0);
        const Double2 lost = cut * edge.length / max(cut + inside(x.swapped(), z.swapped()), 1e-300);
        const Vec2 direction = (edge.b - edge.a) * (1 / edge.length);
        return {float(lost.first()), edge.length - float(lost.second()), dot(root - edge.a, direction),
                std::abs(cross(direction, root - edge.a)), direction};
    }

private:
    Wedge(Double2 x, Double2 z, Double2 margins) : x_(x), z_(z), margins_(margins) {}

    static std::pair<Double2, Double2> ends_of(Vec2 root, const Edge& edge) {
        return {Double2::widened(edge.a.x, edge.b.x) - root.x, Double2::widened(edge.a.z, edge.b.z) - root.z};
    }
    Double2 inside(Double2 x, Double2 z) const { return x_ * z - z_ * x + margins_; }

    Double2 x_ = 0, z_ = 0;  // The left-hand ray is reversed, so that one formula serves both.
    Double2 margins_ = 1;    // 1 where there is no ray.
};

}  // namespace navai
