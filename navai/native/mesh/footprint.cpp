#include "mesh/footprint.h"

namespace navai {
namespace {

// Corners are rounded in turns of up to 46 degrees, which reach 9% further than the margin.
constexpr double least_cosine = 0.695;
constexpr float overshoot = 1.1f;

HalfPlane facing(double x, double z) {
    const double size = std::sqrt(x * x + z * z);
    return {x / size, z / size, 0};
}

double cosine(const HalfPlane& a, const HalfPlane& b) { return a.x * b.x + a.z * b.z; }
double sine(const HalfPlane& a, const HalfPlane& b) { return a.x * b.z - a.z * b.x; }

// The outline's normals, less those of short sides whose loss moves it by under `tolerance`.
std::vector<HalfPlane> normals_of(const Outline& outline, float tolerance) {
    std::vector<HalfPlane> all, kept;
    std::vector<float> lengths;
    for (size_t i = 0, j = outline.size() - 1; i < outline.size(); j = i++)
        if (outline[i] != outline[j]) {
            all.push_back(facing(double(outline[i].z) - outline[j].z, double(outline[j].x) - outline[i].x));
            lengths.push_back(distance(outline[i], outline[j]));
        }
    double skipped = 0;
    for (size_t i = 0; i < all.size(); ++i) {
        const HalfPlane& next = all[(i + 1) % all.size()];
        skipped += lengths[i];
        if (i && cosine(kept.back(), next) > least_cosine) {
            const double turn = sine(kept.back(), next);  // Negative if this side is the base of a flat triangle.
            if (turn >= 0 && skipped * turn < 2 * tolerance) continue;
        }
        kept.push_back(all[i]), skipped = 0;
    }
    // Rounding can flatten a tiny outline to a line or a point.
    if (kept.size() < 3) {
        const HalfPlane a = kept.empty() ? facing(1, 0) : kept[0];
        return {a, {-a.z, a.x, 0}, {-a.x, -a.z, 0}, {a.z, -a.x, 0}};
    }
    return kept;
}

void add_turn(std::vector<HalfPlane>& sides, const HalfPlane& from, const HalfPlane& to) {
    if (cosine(from, to) >= least_cosine) return sides.push_back(from);
    const HalfPlane half = facing(to.z - from.z, from.x - to.x);  // This holds for a turn past 180 degrees too.
    add_turn(sides, from, half), add_turn(sides, half, to);
}

}  // namespace

Footprint::Footprint(const Stamp& stamp, const TileLayout& layout)
    : kind(stamp.kind), number(stamp.number), lasting_area(stamp.lasting_area) {
    const Prism& prism = stamp.prism;
    const float margin = stamp.margin(layout), reach = overshoot * margin + layout.cell_size / 2;
    const std::vector<HalfPlane> normals = normals_of(prism.outline, layout.cell_size / 4);
    if (margin == 0) sides = normals;
    else
        for (size_t i = 0; i < normals.size(); ++i) add_turn(sides, normals[i], normals[(i + 1) % normals.size()]);
    for (HalfPlane& side : sides) {
        double furthest = -infinity;
        for (Vec2 point : prism.outline) furthest = std::max(furthest, side.beyond(point));
        side.offset = furthest + margin;
    }
    // An area takes the ground that it holds or nearly rests on. A solid thing takes all ground from which an agent
    // would touch it, but not a floor that is flush with its top; and even a flat one takes the ground that it lies on.
    const float hair = layout.agent_height / 100;
    box = prism.bounds().grown({reach, 0, reach});
    if (kind == Stamp::area) box.low.y -= std::max(layout.max_climb, hair), box.high.y += hair;
    else box.low.y -= layout.agent_height - hair, box.high.y = std::max(prism.top - hair, prism.bottom + hair);
}

void Footprint::clip(Outline& outline, double depth) const {
    thread_local Outline kept;
    for (size_t index = 0; index < sides.size() && !outline.empty(); ++index) {
        kept.clear();
        Vec2 from = outline.back();
        double from_side = sides[index].beyond(from) + depth;
        for (Vec2 to : outline) {
            const double to_side = sides[index].beyond(to) + depth;
            if ((from_side > 0) != (to_side > 0))
                kept.push_back(lerp(from, to, float(from_side / (from_side - to_side))));
            if (to_side <= 0) kept.push_back(to);
            from = to, from_side = to_side;
        }
        outline.swap(kept);
    }
}

}  // namespace navai
