#include "brushes/brushes.h"

#include <stdexcept>

#include "support/box_tree.h"

namespace navai {
namespace {

constexpr double sharp = 1e-5;     // Within one brush, only rounding parts a corner from a plane.
constexpr double touching = 0.01;  // Between brushes, editors leave slivers.
constexpr double grain = 1 << 20;  // Corners are rounded to this part of a unit, so that whole numbers come out whole.
constexpr double low_cover = 24;   // A floor under less than this, such as stairs under a ramp, is left as it is.

}  // namespace

Brushes::Brushes(std::vector<Plane> planes, const std::vector<int32_t>& face_counts, double reach)
    : planes_(std::move(planes)), starts_{0} {
    for (int32_t count : face_counts) starts_.push_back(starts_.back() + size_t(std::max(count, 0)));
    if (starts_.back() != planes_.size()) throw std::invalid_argument("the counts do not match the planes");
    for (size_t brush = 0; brush < size(); ++brush)
        for (size_t face = starts_[brush]; face < starts_[brush + 1]; ++face)
            faces_.push_back(shape_face(face, brush, reach));
}

Winding Brushes::shape_face(size_t face, size_t brush, double reach) const {
    const Plane& own = planes_[face];
    const auto [across, along] = own.tangents();
    Winding winding;
    for (const auto& [u, v] : {std::pair(-2, -2), {2, -2}, {2, 2}, {-2, 2}})
        winding.push_back(moved(moved(moved({}, own.normal, own.distance), across, u * reach), along, v * reach));
    for (size_t other = starts_[brush]; other < starts_[brush + 1]; ++other) {
        if (other == face) continue;
        const Side side = side_of(winding, planes_[other], sharp);
        if (side == Side::front) return {};
        if (side == Side::on && (other < face || inner(own.normal, planes_[other].normal) < 0)) return {};
        if (side == Side::both) cut(winding, planes_[other], sharp);
    }
    for (Corner& corner : winding)
        for (double& value : corner) value = std::round(value * grain) / grain;
    return winding;
}

std::vector<Winding> Brushes::take_within(std::vector<Winding>& windings, size_t face, size_t brush, bool wins_ties,
                                          Sinking sunk, int64_t& budget) const {
    std::vector<Winding> within, without, offcuts;
    Winding rest;
    for (Winding& whole : windings) {
        rest = whole;
        offcuts.clear();
        bool misses = false;
        for (size_t other = starts_[brush]; other < starts_[brush + 1] && !misses; ++other) {
            if ((budget -= int64_t(rest.size())) < 0) throw std::length_error("too many brushes overlap");
            Plane plane = planes_[other];
            plane.distance -= plane.normal[2] * (plane.normal[2] > 0 ? sunk.top : sunk.underside);
            const Side side = side_of(rest, plane, touching);
            if (side == Side::both) offcuts.push_back(cut(rest, plane, touching));
            const bool flush = side == Side::on && inner(plane.normal, planes_[face].normal) > 0;
            misses = side == Side::front || (flush && !wins_ties);
        }
        if (misses) {
            without.push_back(std::move(whole));
            continue;
        }
        within.push_back(rest);
        for (Winding& offcut : offcuts) without.push_back(std::move(offcut));
    }
    windings = std::move(without);
    return within;
}

std::vector<Fragment> Brushes::exposed(const std::vector<BrushRole>& roles, int64_t budget) const {
    if (roles.size() != size()) throw std::invalid_argument("each brush needs a role");
    std::vector<size_t> present;
    std::vector<Box> boxes;
    for (size_t brush = 0; brush < size(); ++brush) {
        Box box;
        for (size_t face = starts_[brush]; face < starts_[brush + 1]; ++face) box.add(box_of(faces_[face]));
        if (roles[brush].group == BrushRole::absent || !box.overlaps(box)) continue;
        present.push_back(brush), boxes.push_back(box.grown({0.25f, 0.25f, 0.25f}));
    }
    const BoxTree tree(boxes);
    std::vector<Fragment> fragments;
    std::vector<size_t> near;
    for (size_t brush : present)
        for (size_t face = starts_[brush]; face < starts_[brush + 1]; ++face) {
            if (faces_[face].empty()) continue;
            near.clear();
            const BrushRole own = roles[brush];
            const bool floor = own.fixed && planes_[face].normal[2] > 0.05;
            Box window = box_of(faces_[face]);
            window.high.z += floor ? float(low_cover) : 0;
            tree.overlapping(window, [&](int32_t item) { near.push_back(present[item]); });
            budget -= 16 * int64_t(near.size());
            if (budget < 0) throw std::length_error("too many brushes overlap");
            std::sort(near.begin(), near.end());
            std::vector<Winding> windings{faces_[face]};
            const auto keep = [&](std::vector<Winding> kept, bool covered) {
                for (Winding& each : kept)
                    fragments.push_back({std::move(each), int32_t(face), int32_t(brush), covered});
            };
            for (size_t other : near) {
                const bool alike = roles[other].group == own.group;
                if (other != brush && (alike || (own.fixed && roles[other].group == BrushRole::structure)))
                    take_within(windings, face, other, !alike || other > brush, {}, budget);
            }
            for (size_t other : near) {
                if (!floor || other == brush || !roles[other].covers) continue;
                if (roles[other].group == BrushRole::structure) {
                    // Recast would step from such a floor up on to the back of the ceiling, where the roof is cut away.
                    for (double gap : {low_cover / 2, low_cover})
                        keep(take_within(windings, face, other, false, {gap, gap}, budget), true);
                } else if (roles[other].group != own.group) {
                    keep(take_within(windings, face, other, false, {low_cover, 0}, budget), true);
                }
            }
            keep(std::move(windings), false);
        }
    return fragments;
}

}  // namespace navai
