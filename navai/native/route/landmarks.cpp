#include "route/landmarks.h"

#include "mesh/nearest.h"
#include "route/polyanya.h"
#include "support/parallel.h"

namespace navai {
namespace {

constexpr size_t fewest_polygons = 48;  // A smaller island is searched quickly enough without landmarks.

// The corner nearest to a point on the rim of the island's box. Landmarks take turns at its top and its bottom.
Spot place_landmark(const Surface& surface, const std::vector<int32_t>& polygons, const Box& box, int landmark) {
    constexpr int per_side = Landmarks::count / 4;
    Vec2 rim{float(landmark % per_side) / per_side - 0.5f, -0.5f};
    for (int side = 0; side < landmark / per_side; ++side) rim = left_of(rim);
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

// A guide that spreads evenly, and notes the distance to each vertex.
struct ToEveryVertex {
    const FilteredGraph& graph;
    std::vector<float>& distances;

    void enter(const Polyanya& search, int32_t polygon, int32_t root, const Wedge& wedge, int32_t) {
        const Vec2 from = search.root(root).spot.point;
        const float cost = search.root(root).cost;
        const Polygon& shape = graph.surface.polygons[polygon];
        for (int32_t index = shape.first_edge; index < shape.last_edge; ++index) {
            const Edge& edge = graph.surface.edges[index];
            const float ways[] = {infinity, cost + distance(from, edge.a)};
            distances[edge.vertex_a] =
                std::min(distances[edge.vertex_a], ways[wedge.holds(Ray::between(from, edge.a))]);
        }
    }
    float key(float cost, int32_t, Vec2) const { return cost; }
    float key(float cost, Spot) const { return cost; }
    float key(float cost, const Edge&, const Interval& seen) const {
        return cost + seen.from_root(clamp(seen.root_along, seen.first, seen.last));
    }
    bool wants(int32_t) const { return true; }
    void expect(int32_t) const {}
    float enough() const { return infinity; }
    float link_cost(int32_t crossing) const { return graph.crossing_costs[crossing]; }
};

}  // namespace

Landmarks::Landmarks(const Network& network, int threads)
    : rows_(network.surface->starts.back().vertex),
      latest_cuts_(network.surface->tiles.size()),
      home_rows_(rows_.data()),
      home_count_(int32_t(rows_.size())) {
    QueryFilter filter;
    filter.ignore_direction = true;
    const FilteredGraph graph(network, filter);
    const Surface& surface = graph.surface;
    std::vector<std::vector<int32_t>> islands(graph.islands.size());
    surface.for_each_polygon([&](int32_t polygon, int32_t) { islands[graph.island_of(polygon)].push_back(polygon); });

    parallel_for(count / 4, 1, threads, [&](size_t part) {
        Polyanya search;
        std::vector<float> distances;
        ToEveryVertex guide{graph, distances};
        for (int lane = 0; lane < 4; ++lane) {
            distances.assign(rows_.size(), infinity);
            bool finished = true;
            for (size_t island = 0; island < islands.size() && finished; ++island)
                if (islands[island].size() >= fewest_polygons)
                    finished = search.run(
                        graph,
                        place_landmark(surface, islands[island], graph.islands[island].box, int(part) * 4 + lane),
                        guide);
            for (size_t vertex = 0; vertex < rows_.size() && finished; ++vertex)
                rows_[vertex].parts[part][lane] = distances[vertex] < infinity ? distances[vertex] : 0;
        }
    });
}

Landmarks::Landmarks(const Surface& surface, const Surface& unedited, const Landmarks& measured) {
    if (surface.is_edit_of(unedited)) home_rows_ = measured.home_rows_, home_count_ = measured.home_count_;
    moved_.reset(new const Carried*[size_t(surface.starts.back().vertex - home_count_)]);
    for (size_t index = 0; index < surface.tiles.size(); ++index) {
        const TilePointer& tile = surface.tiles[index];
        if (surface.starts[index].vertex < home_count_ || !tile->fan_count) continue;
        std::shared_ptr<const CutTile>* const latest = home_rows_ ? &measured.latest_cuts_[index] : nullptr;
        auto cut = latest ? std::atomic_load(latest) : nullptr;
        if (!cut || cut->tile != tile) {
            cut = std::make_shared<CutTile>(CutTile{tile, measured.carry_to(*tile, unedited)});
            if (latest) std::atomic_store(latest, cut);
        }
        const Carried** next = moved_.get() + (surface.starts[index].vertex - home_count_);
        for (const Carried& vertex : cut->vertices) *next++ = &vertex;
        cuts_.push_back(std::move(cut));
    }
}

// For the vertices of a tile that lies on `own`, the surface that these distances are of.
std::vector<Landmarks::Carried> Landmarks::carry_to(const Tile& tile, const Surface& own) const {
    std::vector<Carried> vertices(size_t(tile.fan_count), {Row(), infinity});
    for (int32_t index = 0; index < int32_t(tile.polygons.size()); ++index) {
        const int32_t first = tile.polygons[index].first_corner, last = first + tile.polygons[index].corner_count;
        Vec2 middle;
        bool wanted = false;
        for (int32_t corner = first; corner < last; ++corner)
            middle += tile.vertices[tile.corners[corner]] * (1 / float(last - first)),
                wanted |= vertices[tile.fans[corner]].error == infinity;
        if (!wanted) continue;
        // A vertex itself may be where two pieces of ground touch.
        const Place whole = nearest_where(own, raised(middle, tile.rough_height(index, middle)), {}, nullptr,
                                          [](int32_t) { return true; });
        for (int32_t corner = first; whole && corner < last; ++corner) {
            Carried& vertex = vertices[tile.fans[corner]];
            if (vertex.error < infinity) continue;
            const Span span = span_at(own, {whole.polygon, tile.vertices[tile.corners[corner]]});
            for (int part = 0; part < count / 4; ++part)
                vertex.row.parts[part] = (span.low.parts[part] + span.high.parts[part]) * 0.5f;
            vertex.error = vertex.row.outside(span.high, span.low);
        }
    }
    return vertices;
}

Landmarks::Span Landmarks::span_at(const Surface& surface, Spot spot) const {
    Span span{Row(-infinity), Row(infinity)};
    const Polygon& polygon = surface.polygons[spot.polygon];
    for (int32_t index = polygon.first_edge; index < polygon.last_edge; ++index) {
        const Edge& edge = surface.edges[index];
        const Row& row = at_vertex(edge.vertex_a);
        const float reach =
            distance(edge.a, spot.point) + (edge.vertex_a < home_count_ ? 0 : moved(edge.vertex_a).error);
        for (int part = 0; part < count / 4; ++part)
            span.low.parts[part] = max(span.low.parts[part], row.parts[part] - reach),
            span.high.parts[part] = min(span.high.parts[part], row.parts[part] + reach);
    }
    return span;
}

}  // namespace navai
