// Brushes: convex solids, each given as the planes of its faces.
#pragma once

#include "brushes/winding.h"

namespace navai {

// A part of a face that no other brush hides.
struct Fragment {
    Winding winding;
    int32_t face;
    int32_t brush;
    bool covered;  // It is a floor, with some solid on it or just above it.
};

// How a brush treats the others.
struct BrushRole {
    static constexpr int32_t absent = -1, structure = 0;

    int32_t group;  // Brushes of a group hide each other's faces.
    bool fixed;     // The structure hides its faces too.
    bool covers;    // Nothing can stand on the floor within it, or just below it if it is structure.
};

class Brushes {
public:
    // A brush that is open has corners at least `reach` from the origin. One with no inside has no corners.
    Brushes(std::vector<Plane> planes, const std::vector<int32_t>& face_counts, double reach);

    size_t size() const { return starts_.size() - 1; }
    const std::vector<Plane>& planes() const { return planes_; }
    const std::vector<Winding>& faces() const { return faces_; }

    // Of faces that lie flush, the later brush's stays. Throws std::length_error after `budget` tests of a plane.
    std::vector<Fragment> exposed(const std::vector<BrushRole>& roles, int64_t budget) const;

private:
    Winding shape_face(size_t face, size_t brush, double reach) const;

    // How far a brush's top and its underside are taken to be below where they are.
    struct Sinking {
        double top = 0, underside = 0;
    };

    // Moves what lies within a brush out of `windings` and into the result.
    std::vector<Winding> take_within(std::vector<Winding>& windings, size_t face, size_t brush, bool wins_ties,
                                     Sinking sunk, int64_t& budget) const;

    std::vector<Plane> planes_;
    std::vector<size_t> starts_;
    std::vector<Winding> faces_;
};

// If the structure seals the `starts` in, drops the fragments that face neither them nor any of the `markers`.
void drop_outside(std::vector<Fragment>& fragments, const Brushes& brushes, const std::vector<BrushRole>& roles,
                  const std::vector<Vec3>& starts, const std::vector<Vec3>& markers);

}  // namespace navai
