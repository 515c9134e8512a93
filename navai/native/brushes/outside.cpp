// Faces that can see each other bound the same air, so a few rays from each sort them into the spaces of a map.
// Only a face's front counts, so a ray that slips through a seam into a wall joins nothing.
#include <numeric>

#include "brushes/brushes.h"
#include "level/geometry_tree.h"
#include "support/portable.h"

namespace navai {
namespace {

constexpr int rays_from_a_face = 10, rays_from_a_point = 48;
constexpr double clearance = 0.05;
constexpr double least_inner_share = 0.3;  // Of the structure's area, for a map with no start to count as sealed.

// One of `count` directions spread evenly from +Z down to the height `lowest`.
Corner spiral(int index, int count, double lowest, double turn) {
    const double z = 1 - (1 - lowest) * (index + 0.5) / count, angle = 2.399963 * index + turn;
    return {std::sqrt(1 - z * z) * portable::cos(angle), std::sqrt(1 - z * z) * portable::sin(angle), z};
}

double area_of(const Winding& winding) {
    Corner sum{};
    for (size_t index = 2; index < winding.size(); ++index)
        sum = moved(sum, outer(moved(winding[index - 1], winding[0], -1), moved(winding[index], winding[0], -1)), 0.5);
    return std::sqrt(inner(sum, sum));
}

class Spaces {
public:
    Spaces(const std::vector<Fragment>& fragments, const std::vector<Plane>& planes, const std::vector<size_t>& walls)
        : fragments_(fragments), planes_(planes), parents_(fragments.size() + 1), tree_(build(walls)) {
        std::iota(parents_.begin(), parents_.end(), 0);
        for (size_t wall : walls) look_from(wall, [&](size_t space) { parents_[of(wall)] = space; });
    }

    size_t outside() { return of(fragments_.size()); }

    size_t of(size_t fragment) {
        while (parents_[fragment] != fragment) fragment = parents_[fragment] = parents_[parents_[fragment]];
        return fragment;
    }

    template <class Visit>
    void look_from(size_t index, Visit visit) {
        const Fragment& fragment = fragments_[index];
        const Plane& plane = planes_[fragment.face];
        const auto [across, along] = plane.tangents();
        Corner eye = moved({}, plane.normal, clearance);
        for (const Corner& corner : fragment.winding) eye = moved(eye, corner, 1 / double(fragment.winding.size()));
        for (int ray = 0; ray < rays_from_a_face; ++ray) {
            const auto [u, v, w] = spiral(ray, rays_from_a_face, 0, 0.37 + double(index));
            look(narrowed(eye), moved(moved(moved({}, across, u), along, v), plane.normal, w), visit);
        }
    }

    template <class Visit>
    void look_round(Vec3 point, Visit visit) {
        for (int ray = 0; ray < rays_from_a_point; ++ray) look(point, spiral(ray, rays_from_a_point, -1, 0.37), visit);
    }

private:
    template <class Visit>
    void look(Vec3 eye, const Corner& direction, Visit visit) {
        const RayHit hit = tree_.first_hit(eye, narrowed(direction), 1e9f, blocks_bodies);
        if (hit.triangle < 0) return visit(outside());
        const size_t seen = owners_[hit.triangle];
        if (inner(planes_[fragments_[seen].face].normal, direction) < 0) visit(of(seen));
    }

    GeometryTree build(const std::vector<size_t>& walls) {
        std::vector<Vec3> vertices;
        std::vector<std::array<int32_t, 3>> triangles;
        for (size_t wall : walls) {
            const int32_t first = int32_t(vertices.size());
            for (const Corner& corner : fragments_[wall].winding) vertices.push_back(narrowed(corner));
            for (int32_t last = first + 2; last < int32_t(vertices.size()); ++last)
                triangles.push_back({first, last - 1, last}), owners_.push_back(wall);
        }
        return {Origin{}, std::move(vertices), std::move(triangles),
                std::vector<uint8_t>(owners_.size(), blocks_bodies)};
    }

    const std::vector<Fragment>& fragments_;
    const std::vector<Plane>& planes_;
    std::vector<size_t> parents_, owners_;
    GeometryTree tree_;
};

}  // namespace

void drop_outside(std::vector<Fragment>& fragments, const Brushes& brushes, const std::vector<BrushRole>& roles,
                  const std::vector<Vec3>& starts, const std::vector<Vec3>& markers) {
    std::vector<size_t> walls;
    for (size_t index = 0; index < fragments.size(); ++index)
        if (roles[fragments[index].brush].group == BrushRole::structure) walls.push_back(index);
    if (walls.empty()) return;
    Spaces spaces(fragments, brushes.planes(), walls);

    std::vector<bool> lived_in(fragments.size() + 1);
    const auto occupy = [&](size_t space) { lived_in[space] = true; };
    for (Vec3 start : starts) spaces.look_round(start, occupy);
    if (lived_in[spaces.outside()]) return;
    if (std::count(lived_in.begin(), lived_in.end(), true)) {
        for (Vec3 marker : markers) spaces.look_round(marker, occupy);
    } else {
        double whole = 0, within = 0;
        for (size_t wall : walls) {
            const double area = area_of(fragments[wall].winding);
            whole += area, within += spaces.of(wall) == spaces.outside() ? 0 : area;
        }
        if (within < least_inner_share * whole) return;
        lived_in.flip();
    }
    lived_in[spaces.outside()] = false;

    std::vector<Fragment> kept;
    for (size_t index = 0; index < fragments.size(); ++index) {
        const BrushRole role = roles[fragments[index].brush];
        bool seen = role.group == BrushRole::structure ? bool(lived_in[spaces.of(index)]) : !role.fixed;
        if (role.group != BrushRole::structure && role.fixed)
            spaces.look_from(index, [&](size_t space) { seen |= lived_in[space]; });
        if (seen) kept.push_back(fragments[index]);
    }
    fragments = std::move(kept);
}

}  // namespace navai
