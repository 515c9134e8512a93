#include "mesh/cutting.h"

#include <iterator>
#include <stdexcept>

#include "mesh/subdivision.h"
#include "support/parallel.h"

namespace navai {
namespace {

using Footprints = std::vector<const Footprint*>;

// A part of one of the tile's polygons.
struct CutPiece {
    Ring ring;
    int32_t source, area;
    Doors doors;
    Footprints waiting;  // Those that may yet change it, the next one last.
};

// The ground over a part of a polygon.
struct Relief {
    std::vector<Triangle> triangles;
    float lowest = infinity, highest = -infinity;
};

struct GroundPlane {
    Vec3 point;
    Vec2 slope;

    static GroundPlane of(const Triangle& triangle) {
        const Vec3 normal = triangle.normal();
        return {triangle.a, normal.flat() * (-1 / normal.y)};
    }
    float height(Vec2 at) const { return point.y + dot(slope, at - point.flat()); }

    // The ground that is below a height or, if `sign` is -1, above it.
    HalfPlane below(float limit, double sign) const {
        const double steepness = std::max(length(slope), 1e-12f);
        HalfPlane side{sign * slope.x / steepness, sign * slope.z / steepness, 0};
        side.offset = side.beyond(point.flat()) + sign * (double(limit) - point.y) / steepness;
        return side;
    }
};

class TileCutter {
public:
    TileCutter(const Tile& tile, const TileLayout& layout) : tile_(tile), layout_(layout), mesh_(tile, layout) {}

    // Null if nothing changes.
    TilePointer cut(const Footprints& footprints) {
        std::vector<Footprints> near(tile_.polygons.size());
        for (auto each = footprints.rbegin(); each != footprints.rend(); ++each)
            tile_.tree.overlapping((*each)->box.grown({0, roughness(), 0}),
                                   [&](int32_t polygon) { near[polygon].push_back(*each); });
        for (int32_t index = 0; index < int32_t(near.size()); ++index) {
            const TilePolygon& polygon = tile_.polygons[index];
            open_.push_back({ring_of(polygon), index, polygon.area, polygon.doors, std::move(near[index])});
            while (!open_.empty()) {
                CutPiece piece = std::move(open_.back());
                open_.pop_back();
                while (!piece.ring.empty() && !piece.waiting.empty()) apply_next(piece);
                if (!piece.ring.empty()) done_.push_back(std::move(piece));
            }
        }
        return changed_ ? assemble() : nullptr;
    }

private:
    // How far a polygon's height triangles may be from the true ground.
    float roughness() const { return layout_.agent_height / 16; }

    Ring ring_of(const TilePolygon& polygon) const {
        const auto first = tile_.corners.begin() + polygon.first_corner;
        return Ring(first, first + polygon.corner_count);
    }

    // Leaves in `piece` the part that the next footprint takes, if any, and sets the rest aside.
    void apply_next(CutPiece& piece) {
        const Footprint& footprint = *piece.waiting.back();
        piece.waiting.pop_back();
        if (footprint.kind == Stamp::area && (footprint.number == piece.area || footprint.lasting_area == piece.area))
            return;
        mesh_.refresh(piece.ring);
        mesh_.outline_of(piece.ring, outline_);
        footprint.clip(outline_, mesh_.tolerance);
        if (outline_.empty()) return;

        float lowest = footprint.box.low.y, highest = footprint.box.high.y;
        if (tile_.polygons[piece.source].triangle_count) {
            // Something flat that lies on uneven ground must not be missed.
            const float bottom = lowest + layout_.agent_height;
            highest = footprint.kind == Stamp::area ? highest + roughness() : std::max(highest, bottom + roughness());
        }
        const Box& whole = tile_.boxes[piece.source];
        const bool all_in_range = whole.low.y >= lowest && whole.high.y <= highest;
        if (!all_in_range) {
            const Relief relief = relief_of(piece.source, outline_);
            if (relief.lowest > highest || relief.highest < lowest) return;
        }

        // The sides that bound the overlap go first, which leaves the others only slivers to trim.
        mesh_.outline_of(piece.ring, outline_);
        footprint.clip(outline_, 0);
        for (const HalfPlane& side : footprint.sides) {
            const auto on_side = [&](Vec2 point) { return side.beyond(point) > -mesh_.tolerance / 4; };
            if (std::any_of(outline_.begin(), outline_.end(), on_side)) keep_inside(piece, side);
        }
        for (const HalfPlane& side : footprint.sides) keep_inside(piece, side);
        if (piece.ring.empty() || (!all_in_range && !keep_between(piece, footprint, lowest, highest))) return;

        changed_ = true;
        if (footprint.kind == Stamp::obstacle) piece.ring.clear();
        else if (footprint.kind == Stamp::area) piece.area = footprint.number;
        else add_door(piece.doors, footprint.number);
    }

    void keep_inside(CutPiece& piece, const HalfPlane& side) {
        if (piece.ring.empty()) return;
        Ring outer = mesh_.split(piece.ring, side);
        if (outer.empty()) return;
        Box box;
        for (int32_t vertex : outer) box.add(raised(mesh_.vertices[vertex], 0));
        box.low.y = -infinity, box.high.y = infinity;
        Footprints waiting;
        std::copy_if(piece.waiting.begin(), piece.waiting.end(), std::back_inserter(waiting),
                     [&](const Footprint* each) { return each->box.overlaps(box); });
        open_.push_back({std::move(outer), piece.source, piece.area, piece.doors, std::move(waiting)});
    }

    // Whether what is left of the piece is now known to lie between two heights.
    bool keep_between(CutPiece& piece, const Footprint& footprint, float lowest, float highest) {
        mesh_.outline_of(piece.ring, outline_);
        const Relief relief = relief_of(piece.source, outline_);
        if (relief.lowest > highest || relief.highest < lowest) return false;
        if (relief.lowest >= lowest && relief.highest <= highest) return true;

        const auto smaller = [](const Triangle& a, const Triangle& b) {
            return std::abs(a.normal().y) < std::abs(b.normal().y);
        };
        const GroundPlane plane =
            GroundPlane::of(*std::max_element(relief.triangles.begin(), relief.triangles.end(), smaller));
        Box box;
        bool even = true;
        for (const Triangle& triangle : relief.triangles)
            for (Vec3 point : {triangle.a, triangle.b, triangle.c})
                box.add(point), even = even && std::abs(plane.height(point.flat()) - point.y) <= roughness() / 2;
        if (even) {
            keep_inside(piece, plane.below(highest, 1)), keep_inside(piece, plane.below(lowest, -1));
            return !piece.ring.empty();
        }

        // Uneven ground is halved, and each half tried again.
        const Vec3 size = box.high - box.low, centre = box.centre();
        if (std::max(size.x, size.z) > 2 * layout_.cell_size) {
            Ring inner = piece.ring;
            Ring outer = mesh_.split(inner, size.x > size.z ? HalfPlane{1, 0, centre.x} : HalfPlane{0, 1, centre.z});
            if (!inner.empty() && !outer.empty()) {
                piece.ring = std::move(inner), piece.waiting.push_back(&footprint);
                open_.push_back(piece), open_.back().ring = std::move(outer);
                return false;
            }
        }
        return footprint.kind != Stamp::area || (centre.y >= lowest && centre.y <= highest);
    }

    Relief relief_of(int32_t source, const Outline& outline) const {
        Relief relief;
        const auto add_fan = [&](const Outline& part, auto height_at) {
            const auto corner = [&](size_t index) { return raised(part[index], height_at(part[index])); };
            for (size_t index = 2; index < part.size(); ++index)
                if (const Triangle triangle{corner(0), corner(index - 1), corner(index)}; triangle.normal().y != 0)
                    relief.triangles.push_back(triangle);
        };
        const TilePolygon& polygon = tile_.polygons[source];
        thread_local Outline part;
        for (int32_t index = 0; index < polygon.triangle_count; ++index) {
            const Triangle& triangle = tile_.triangles[polygon.first_triangle + index];
            if (std::abs(triangle.normal().y) < 1e-9f) continue;
            part = {triangle.a.flat(), triangle.b.flat(), triangle.c.flat()};
            clip(part, outline);
            const GroundPlane plane = GroundPlane::of(triangle);
            const std::pair<float, float> range = std::minmax({triangle.a.y, triangle.b.y, triangle.c.y});
            add_fan(part, [&](Vec2 point) { return clamp(plane.height(point), range.first, range.second); });
        }
        const auto rough = [&](Vec2 point) { return tile_.rough_height(source, point); };
        if (relief.triangles.empty()) add_fan(outline, rough);
        if (relief.triangles.empty()) relief.lowest = relief.highest = rough(outline[0]);
        for (const Triangle& triangle : relief.triangles)
            for (float height : {triangle.a.y, triangle.b.y, triangle.c.y})
                relief.lowest = std::min(relief.lowest, height), relief.highest = std::max(relief.highest, height);
        return relief;
    }

    TilePointer assemble() {
        auto tile = std::make_shared<Tile>();
        tile->x = tile_.x, tile->z = tile_.z;
        std::vector<int32_t> renumbered(mesh_.vertices.size(), -1);
        const auto add = [&](const CutPiece& piece, const Ring& ring, bool whole) {
            const TilePolygon& source = tile_.polygons[piece.source];
            TilePolygon polygon = source;
            polygon.area = piece.area, polygon.doors = piece.doors;
            polygon.first_corner = int32_t(tile->corners.size()), polygon.corner_count = int32_t(ring.size());
            polygon.first_triangle = int32_t(tile->triangles.size());
            for (int32_t vertex : ring) {
                if (renumbered[vertex] < 0)
                    renumbered[vertex] = int32_t(tile->vertices.size()),
                    tile->vertices.push_back(mesh_.vertices[vertex]);
                tile->corners.push_back(renumbered[vertex]);
            }
            if (!whole) polygon.height = tile_.rough_height(piece.source, mesh_.vertices[ring[0]]);
            if (whole) {
                const auto first = tile_.triangles.begin() + source.first_triangle;
                tile->triangles.insert(tile->triangles.end(), first, first + source.triangle_count);
            } else if (source.triangle_count) {
                mesh_.outline_of(ring, outline_);
                const Relief relief = relief_of(piece.source, outline_);
                tile->triangles.insert(tile->triangles.end(), relief.triangles.begin(), relief.triangles.end());
            }
            polygon.triangle_count = int32_t(tile->triangles.size()) - polygon.first_triangle;
            tile->polygons.push_back(std::move(polygon));
        };
        for (CutPiece& piece : done_) {
            mesh_.refresh(piece.ring);
            if (piece.ring == ring_of(tile_.polygons[piece.source])) add(piece, piece.ring, true);
            else
                for (const Ring& part : mesh_.convex_parts(piece.ring)) add(piece, part, false);
        }
        tile->finish(layout_);
        return tile;
    }

    const Tile& tile_;
    const TileLayout& layout_;
    Subdivision mesh_;
    std::vector<CutPiece> open_, done_;
    Outline outline_;
    bool changed_ = false;
};

}  // namespace

SurfacePointer cut_tiles(const Surface& uncut, const Surface& current, const std::vector<TileCoordinates>& changed,
                         const std::vector<Stamp>& stamps, bool pack, int threads) {
    if (current.tiles.size() != uncut.tiles.size()) throw std::invalid_argument("the surfaces have different tiles");
    const TileLayout& layout = uncut.layout;
    std::vector<Footprint> footprints;
    std::vector<Box> boxes;
    for (const Stamp& stamp : stamps)
        boxes.push_back(footprints.emplace_back(stamp, layout).box.grown({0, layout.agent_height, 0}));
    const BoxTree tree(boxes);
    std::vector<int32_t> indices;
    for (TileCoordinates at : changed)
        if (const int32_t index = uncut.find_tile(at[0], at[1]); index >= 0) indices.push_back(index);
    std::sort(indices.begin(), indices.end());
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());

    Surface::Replacements replacements(indices.size());
    parallel_for(indices.size(), 4, threads, [&](size_t row) {
        TilePointer tile = uncut.tiles[indices[row]];
        Footprints obstacles, labels;
        if (!tile->polygons.empty())
            tree.overlapping(tile->tree.bounds(), [&](int32_t index) {
                (footprints[index].kind == Stamp::obstacle ? obstacles : labels).push_back(&footprints[index]);
            });
        // Obstacles go first and apart, so that what they take does not depend on any area or door.
        for (Footprints* pass : {&obstacles, &labels}) {
            if (pass->empty() || tile->polygons.empty()) continue;
            std::sort(pass->begin(), pass->end());
            if (TilePointer cut = TileCutter(*tile, layout).cut(*pass)) tile = std::move(cut);
        }
        replacements[row] = {indices[row], std::move(tile)};
    });
    if (!pack && uncut.packed) return std::make_shared<Surface>(uncut, current, replacements);
    std::vector<TilePointer> tiles = current.tiles;
    for (const auto& [index, tile] : replacements) tiles[index] = tile;
    return std::make_shared<Surface>(uncut.origin, layout, std::move(tiles), uncut.level);
}

}  // namespace navai
