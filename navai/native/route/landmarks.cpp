#include "route/landmarks.h"

#include "mesh/nearest.h"
#include "route/search.h"
#include "support/parallel.h"

namespace navai {
namespace {

constexpr size_t fewest_polygons = 48;  // A smaller island is searched quickly enough without landmarks.

// The corner nearest to a point on the rim of the island's box. Landmarks take turns at its top and its bottom.
Spot place_landmark(const Surface& surface, const std::vector<int32_t>& polygons, const Box& box, int landmark) {
    const float angle = 2 * pi * float(landmark) / Landmarks::count;
    const Vec2 heading{std::cos(angle), std::sin(angle)};
    const Vec2 rim = heading * (0.5f / std::max(std::abs(heading.x), std::abs(heading.z)));
    const Vec3 size = box.high - box.low;
    const Vec3 target = box.centre() + Vec3{rim.x * size.x, (landmark % 4 < 2 ? -0.5f : 0.5f) * size.y, rim.z * size.z};
    Spot best;
    float least = infinity;
    for (int32_t polygon : polygons) {
        const Vec2 corner = surface.edges[surface.polygons[polygon].first_edge].a;
        const float gap = distance(raised(corner, surface.polygons[polygon].height), target);
        if (gap < least) least = gap, best = {polygon, corner};
    }
    return best;
}

}  // namespace

Landmarks::Landmarks(const Network& network, int threads) : rows_(network.surface->starts.back().vertex) {
    QueryFilter filter;
    filter.ignore_direction = true;
    const FilteredGraph graph(network, filter);
    const Surface& surface = graph.surface;
    std::vector<std::vector<int32_t>> islands(graph.islands.size());
    surface.for_each_polygon([&](int32_t polygon, int32_t) { islands[graph.island_of(polygon)].push_back(polygon); });
    hold_rows(surface.tiles.size());

    parallel_for(count / 4, 1, threads, [&](size_t part) {
        Search search;
        Everywhere guide;
        std::vector<float> distances;
        for (int lane = 0; lane < 4; ++lane) {
            distances.assign(rows_.size(), infinity);
            for (size_t island = 0; island < islands.size(); ++island) {
                if (islands[island].size() < fewest_polygons) continue;
                search.start(graph,
                             place_landmark(surface, islands[island], graph.islands[island].box, int(part) * 4 + lane),
                             false);
                for (int32_t node; (node = search.advance(guide)) >= 0;) {
                    const int32_t polygon = search.polygon_of(node);
                    for (int32_t index = surface.polygons[polygon].first_edge;
                         index < surface.polygons[polygon].last_edge; ++index) {
                        const Edge& edge = surface.edges[index];
                        float& least = distances[edge.vertex_a];
                        least = std::min(least, search.arrival_by(node, {polygon, edge.a}).cost);
                    }
                }
            }
            for (size_t vertex = 0; vertex < rows_.size(); ++vertex)
                rows_[vertex].parts[part][lane] = distances[vertex] < infinity ? distances[vertex] : 0;
        }
    });
}

Landmarks::Landmarks(const Surface& surface, const Surface& unedited, const Landmarks& measured) {
    if (surface.is_edit_of(unedited)) {
        home_rows_ = measured.home_rows_, home_count_ = measured.home_count_;
        moved_rows_.reset(new const Row*[size_t(surface.starts.back().vertex - home_count_)]);
        for (size_t index = 0; index < surface.tiles.size(); ++index) {
            const TilePointer& tile = surface.tiles[index];
            if (tile == unedited.tiles[index]) continue;
            auto cut = std::atomic_load(&measured.latest_cuts_[index]);
            if (!cut || cut->tile != tile) {
                cut = std::make_shared<CutTile>(CutTile{tile, measured.rows_for(*tile, unedited)});
                std::atomic_store(&measured.latest_cuts_[index], cut);
            }
            const Row** moved = moved_rows_.get() + (surface.starts[index].vertex - home_count_);
            for (const Row& row : cut->rows) *moved++ = &row;
            cuts_.push_back(std::move(cut));
        }
        return;
    }
    rows_.resize(size_t(surface.starts.back().vertex));
    hold_rows(surface.tiles.size());
    for (size_t index = 0; index < surface.tiles.size(); ++index) {
        const TilePointer& tile = surface.tiles[index];
        const TileStart& start = surface.starts[index];
        const int32_t old = unedited.find_tile(tile->x, tile->z);
        if (old >= 0 && unedited.tiles[old] == tile) {
            for (int32_t vertex = 0; vertex < start.vertex_count; ++vertex)
                rows_[start.vertex + vertex] = measured.at_vertex(unedited.starts[old].vertex + vertex);
        } else {
            const std::vector<Row> rows = measured.rows_for(*tile, unedited);
            std::copy(rows.begin(), rows.end(), rows_.begin() + start.vertex);
        }
    }
}

void Landmarks::hold_rows(size_t tile_count) {
    home_rows_ = rows_.data(), home_count_ = int32_t(rows_.size());
    latest_cuts_.resize(tile_count);
}

// For the vertices of a tile that lies on `own`, the surface that these distances are of.
std::vector<Landmarks::Row> Landmarks::rows_for(const Tile& tile, const Surface& own) const {
    std::vector<Row> rows(tile.vertices.size());
    std::vector<uint8_t> done(tile.vertices.size());
    for (int32_t index = 0; index < int32_t(tile.polygons.size()); ++index)
        for (int32_t corner = 0; corner < tile.polygons[index].corner_count; ++corner) {
            const int32_t vertex = tile.corners[tile.polygons[index].first_corner + corner];
            if (done[vertex]++) continue;
            const Vec3 point = raised(tile.vertices[vertex], tile.rough_height(index, tile.vertices[vertex]));
            if (const Place place = nearest_where(own, point, {}, nullptr, [](int32_t) { return true; }))
                rows[vertex] = at(own, place);
        }
    return rows;
}

// Blends the corners' rows with mean value weights, which are exact for a distance that changes evenly.
Landmarks::Row Landmarks::at(const Surface& surface, Spot spot) const {
    Row row;
    float total = 0;
    const auto blend = [&](int32_t vertex, float weight) {
        for (int part = 0; part < count / 4; ++part)
            row.parts[part] = row.parts[part] + at_vertex(vertex).parts[part] * weight;
        total += weight;
    };
    const Polygon& polygon = surface.polygons[spot.polygon];
    for (int32_t index = polygon.first_edge; index < polygon.last_edge; ++index) {
        const Edge& edge = surface.edges[index];
        const Vec2 a = edge.a - spot.point, b = edge.b - spot.point;
        const float to_a = length(a), to_b = length(b);
        if (to_a + to_b - edge.length < 1e-3f) {
            row = {}, total = 0;
            blend(edge.vertex_a, to_b + 1e-6f), blend(edge.vertex_b, to_a + 1e-6f);
            break;
        }
        const float half_angle_tangent = std::abs(cross(a, b)) / std::max(to_a * to_b + dot(a, b), 1e-9f) + 1e-9f;
        blend(edge.vertex_a, half_angle_tangent / to_a), blend(edge.vertex_b, half_angle_tangent / to_b);
    }
    for (Float4& part : row.parts) part = part / total;
    return row;
}

}  // namespace navai
