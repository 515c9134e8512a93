#include "mesh/subdivision.h"

#include <utility>

namespace navai {
namespace {

constexpr int steps_per_cell = 8;
constexpr size_t most_corners = 12;

uint64_t side_key(int32_t a, int32_t b) { return uint64_t(std::min(a, b)) << 32 | uint32_t(std::max(a, b)); }

// The corners from `first` round to `last`, both included.
Ring arc(const Ring& ring, size_t first, size_t last) {
    Ring part{ring[first]};
    while (first != last) part.push_back(ring[first = (first + 1) % ring.size()]);
    return part;
}

}  // namespace

Subdivision::Subdivision(const Tile& tile, const TileLayout& layout)
    : vertices(tile.vertices), tolerance(layout.cell_size / steps_per_cell), layout_(layout), x_(tile.x), z_(tile.z) {}

void Subdivision::outline_of(const Ring& ring, Outline& outline) const {
    outline.clear();
    for (int32_t vertex : ring) outline.push_back(vertices[vertex]);
}

void Subdivision::add_side(Ring& ring, int32_t from, int32_t to) const {
    thread_local Ring ends;
    for (ends.assign(1, to); !ends.empty();) {
        if (const auto found = middles_.find(side_key(from, ends.back())); found != middles_.end()) {
            ends.push_back(found->second);
            continue;
        }
        ring.push_back(from);
        from = ends.back();
        ends.pop_back();
    }
}

void Subdivision::refresh(Ring& ring) const {
    Ring whole;
    for (size_t i = 0; i < ring.size(); ++i) add_side(whole, ring[i], ring[(i + 1) % ring.size()]);
    ring.swap(whole);
}

// On a border, vertices keep to a lattice that both tiles share and that holds Recast's own. Two tiles' sides then
// overlap either not at all or by enough to be joined.
Vec2 Subdivision::crossing(Vec2 a, Vec2 b, double share) const {
    Vec2 point{float(a.x + (double(b.x) - a.x) * share), float(a.z + (double(b.z) - a.z) * share)};
    const double steps = std::round(layout_.tile_size / layout_.cell_size) * steps_per_cell;
    const auto on_lattice = [&](float value, float start, int32_t tile) {
        const double step = std::round(((double(value) - start) / layout_.tile_size - tile) * steps);
        return float(start + (tile + step / steps) * layout_.tile_size);
    };
    if (a.x == b.x && (a.x == layout_.border_x(x_) || a.x == layout_.border_x(x_ + 1)))
        point.z = on_lattice(point.z, layout_.corner.z, z_);
    else if (a.z == b.z && (a.z == layout_.border_z(z_) || a.z == layout_.border_z(z_ + 1)))
        point.x = on_lattice(point.x, layout_.corner.x, x_);
    return point;
}

Ring Subdivision::split(Ring& ring, const HalfPlane& line) {
    const size_t count = ring.size();
    thread_local std::vector<double> beyond;
    beyond.clear();
    for (int32_t vertex : ring) beyond.push_back(line.beyond(vertices[vertex]));
    const auto [innermost, outermost] = std::minmax_element(beyond.begin(), beyond.end());
    if (*outermost <= tolerance) return {};
    if (*innermost >= -tolerance) return std::exchange(ring, {});

    // Each way round from the outermost corner, the line is met at a corner, or else on the side that follows one.
    struct Meeting {
        size_t corner;
        bool on_side;
        Vec2 point;
    };
    const auto start = size_t(outermost - beyond.begin());
    const auto meet = [&](size_t step) {
        size_t outer = start, inner = (outer + step) % count;
        while (beyond[inner] > 0) outer = inner, inner = (inner + step) % count;
        const size_t nearer = beyond[outer] < -beyond[inner] ? outer : inner;
        const Vec2 a = vertices[ring[outer]], b = vertices[ring[inner]];
        if (std::abs(beyond[nearer]) <= tolerance) return Meeting{nearer, false, vertices[ring[nearer]]};
        return Meeting{step == 1 ? outer : inner, true,
                       crossing(a, b, beyond[outer] / (beyond[outer] - beyond[inner]))};
    };
    const Meeting leaving = meet(count - 1), entering = meet(1);

    // The tip of a needle is too narrow to be cut off. A short tip goes with the rest; a long one might lead through
    // a door, so it takes the rest with it.
    const auto width_at = [&](const double* extreme) {
        return orient(leaving.point, entering.point, vertices[ring[size_t(extreme - beyond.data())]]);
    };
    if (distance(leaving.point, entering.point) < tolerance / 16 || width_at(&*outermost) >= 0 ||
        width_at(&*innermost) <= 0)
        return -*innermost < std::min<double>(*outermost, layout_.agent_radius) ? std::exchange(ring, {}) : Ring{};

    const auto vertex_at = [&](const Meeting& meeting) {
        if (!meeting.on_side) return ring[meeting.corner];
        vertices.push_back(meeting.point);
        return middles_[side_key(ring[meeting.corner], ring[(meeting.corner + 1) % count])] =
                   int32_t(vertices.size() - 1);
    };
    const int32_t first = vertex_at(leaving), last = vertex_at(entering);
    refresh(ring);
    const auto place = [&](int32_t vertex) {
        return size_t(std::find(ring.begin(), ring.end(), vertex) - ring.begin());
    };
    Ring outer = arc(ring, place(first), place(last));
    ring = arc(ring, place(last), place(first));
    return outer;
}

// The corner whose diagonal from `corner` leaves the widest angles, or `corner` itself if there is none.
size_t Subdivision::best_diagonal(const Ring& ring, size_t corner) const {
    const size_t count = ring.size();
    const auto at = [&](size_t index) { return vertices[ring[index % count]]; };
    const auto turn = [](Vec2 a, Vec2 b, Vec2 c) {
        return orient(a, b, c) / std::max(double(distance(a, b)) * distance(b, c), 1e-30);
    };
    size_t best = corner;
    double widest = 0;
    for (size_t other = corner + 2; other + 1 < corner + count; ++other) {
        const Vec2 a = at(corner), b = at(other);
        const double least = std::min({turn(at(corner + count - 1), a, b), turn(b, a, at(corner + 1)),
                                       turn(at(other - 1), b, a), turn(a, b, at(other + 1))});
        if (least > widest) widest = least, best = other % count;
    }
    return best;
}

std::vector<Ring> Subdivision::convex_parts(Ring whole) const {
    std::vector<Ring> parts{std::move(whole)};
    for (size_t index = 0; index < parts.size();) {
        const Ring& ring = parts[index];
        const size_t count = ring.size();
        size_t corner = 0, other = 0;
        for (size_t step = 0; step < count && other == corner; ++step) {
            other = corner = (step + count / 4) % count;
            const Vec2 before = vertices[ring[(corner + count - 1) % count]],
                       after = vertices[ring[(corner + 1) % count]];
            if (count > most_corners || orient(before, vertices[ring[corner]], after) < 0)
                other = best_diagonal(ring, corner);
        }
        if (other == corner) {
            ++index;
            continue;
        }
        Ring second = arc(ring, other, corner);
        parts[index] = arc(ring, corner, other);
        parts.push_back(std::move(second));
    }
    return parts;
}

}  // namespace navai
