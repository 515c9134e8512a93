// Convex polygons and the planes that cut them, in doubles and in a map's own units, with Z up.
#pragma once

#include <array>
#include <vector>

#include "support/geometry.h"

namespace navai {

using Corner = std::array<double, 3>;
using Winding = std::vector<Corner>;  // Counter-clockwise, seen from the front.

inline double inner(const Corner& a, const Corner& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Corner outer(const Corner& a, const Corner& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline Corner moved(const Corner& from, const Corner& along, double amount) {
    return {from[0] + along[0] * amount, from[1] + along[1] * amount, from[2] + along[2] * amount};
}
inline Vec3 narrowed(const Corner& corner) { return Origin{}.to_local(corner.data()); }

struct Plane {
    Corner normal;  // Of unit length, out of the brush.
    double distance;

    double height_of(const Corner& corner) const { return inner(normal, corner) - distance; }

    // Two unit vectors in the plane, whose cross product is the normal.
    std::array<Corner, 2> tangents() const {
        const Corner across = outer(std::abs(normal[2]) < 0.9 ? Corner{0, 0, 1} : Corner{0, 1, 0}, normal);
        const Corner first = moved({}, across, 1 / std::sqrt(inner(across, across)));
        return {first, outer(normal, first)};
    }
};

enum class Side { on, front, back, both };

inline Side side_of(const Winding& winding, const Plane& plane, double tolerance) {
    bool front = false, back = false;
    for (const Corner& corner : winding) {
        const double height = plane.height_of(corner);
        front |= height > tolerance, back |= height < -tolerance;
    }
    return front ? (back ? Side::both : Side::front) : back ? Side::back : Side::on;
}

// Leaves in `winding` what is behind the plane, and returns what is in front.
inline Winding cut(Winding& winding, const Plane& plane, double tolerance) {
    Winding front, back;
    for (size_t index = 0; index < winding.size(); ++index) {
        const Corner &here = winding[index], &next = winding[(index + 1) % winding.size()];
        const double from = plane.height_of(here), to = plane.height_of(next);
        if (from >= -tolerance) front.push_back(here);
        if (from <= tolerance) back.push_back(here);
        if (std::min(from, to) < -tolerance && std::max(from, to) > tolerance) {
            const Corner crossing = moved(here, moved(next, here, -1), from / (from - to));
            front.push_back(crossing), back.push_back(crossing);
        }
    }
    winding = std::move(back);
    return front;
}

inline Box box_of(const Winding& winding) {
    Box box;
    for (const Corner& corner : winding) box.add(narrowed(corner));
    return box;
}

}  // namespace navai
