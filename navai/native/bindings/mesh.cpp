#include "bindings/arrays.h"
#include "mesh/cutting.h"
#include "mesh/filtered_graph.h"
#include "mesh/merging.h"
#include "route/landmarks.h"

namespace navai {
namespace {

// The stored form: each array holds all tiles' rows, one tile after another. docs/formats.md describes it.
// `more_doors` pairs a polygon with each door after its first. `snap` moves vertices onto nearby borders.
SurfacePointer surface_from_arrays(Point origin, const TileLayout& layout, Input<int32_t, 4> tiles,
                                   Input<float, 2> vertices, Input<int32_t, 4> polygons, Input<float, 3> planes,
                                   Input<int32_t> corners, Input<float, 3, 3> triangles,
                                   std::shared_ptr<const GeometryTree> level,
                                   const std::vector<std::pair<int64_t, int32_t>>& more_doors, bool snap) {
    nb::gil_scoped_release released;
    common_length(polygons, planes);
    size_t vertex = 0, polygon = 0, corner = 0, triangle = 0;
    const auto take = [](size_t& next, int32_t count, size_t all) {
        if (count < 0 || size_t(count) > all - next)
            throw std::invalid_argument("a count runs past the end of its array");
        return next += size_t(count);
    };
    std::vector<Doors> doors(polygons.shape(0));
    for (size_t row = 0; row < doors.size(); ++row)
        if (polygons(row, 3) != -1) doors[row] = {polygons(row, 3)};
    for (const auto& [row, door] : more_doors) {
        if (size_t(row) >= doors.size()) throw std::invalid_argument("a door covers a missing polygon");
        if (doors[row].empty() || door <= doors[row].back())
            throw std::invalid_argument("a polygon's doors are out of order");
        doors[row].push_back(door);
    }
    std::vector<TilePointer> made;
    for (size_t row = 0; row < tiles.shape(0); ++row) {
        auto tile = std::make_shared<Tile>();
        tile->x = tiles(row, 0), tile->z = tiles(row, 1);
        for (size_t at = vertex, end = take(vertex, tiles(row, 2), vertices.shape(0)); at < end; ++at)
            tile->vertices.push_back({vertices(at, 0), vertices(at, 1)});
        for (size_t index = polygon, last = take(polygon, tiles(row, 3), polygons.shape(0)); index < last; ++index) {
            tile->polygons.push_back({int32_t(tile->corners.size()),
                                      polygons(index, 0),
                                      int32_t(tile->triangles.size()),
                                      polygons(index, 1),
                                      polygons(index, 2),
                                      planes(index, 0),
                                      {planes(index, 1), planes(index, 2)},
                                      false,
                                      std::move(doors[index])});
            for (size_t at = corner, end = take(corner, polygons(index, 0), corners.shape(0)); at < end; ++at)
                tile->corners.push_back(corners(at));
            for (size_t at = triangle, end = take(triangle, polygons(index, 1), triangles.shape(0)); at < end; ++at) {
                const float* p = triangles.data() + 9 * at;
                tile->triangles.push_back({{p[0], p[1], p[2]}, {p[3], p[4], p[5]}, {p[6], p[7], p[8]}});
            }
        }
        if (snap) tile->snap_to_borders(layout);
        tile->finish(layout);
        made.push_back(std::move(tile));
    }
    if (vertex != vertices.shape(0) || polygon != polygons.shape(0) || corner != corners.shape(0) ||
        triangle != triangles.shape(0))
        throw std::invalid_argument("the counts do not add up to the arrays' lengths");
    return std::make_shared<Surface>(Origin{origin[0], origin[1], origin[2]}, layout, std::move(made),
                                     std::move(level));
}

NamedValues surface_to_arrays(const Surface& surface) {
    std::vector<int32_t> tiles, polygons, corners, more_doors;
    std::vector<float> vertices, planes, triangles;
    for (const TilePointer& tile : surface.tiles) {
        tiles.insert(tiles.end(), {tile->x, tile->z, int32_t(tile->vertices.size()), int32_t(tile->polygons.size())});
        corners.insert(corners.end(), tile->corners.begin(), tile->corners.end());
        for (Vec2 vertex : tile->vertices) vertices.insert(vertices.end(), {vertex.x, vertex.z});
        for (const TilePolygon& polygon : tile->polygons) {
            for (size_t index = 1; index < polygon.doors.size(); ++index)
                more_doors.insert(more_doors.end(), {int32_t(polygons.size() / 4), polygon.doors[index]});
            const int32_t door = polygon.doors.empty() ? -1 : polygon.doors[0];
            polygons.insert(polygons.end(), {polygon.corner_count, polygon.triangle_count, polygon.area, door});
            planes.insert(planes.end(), {polygon.height, polygon.slope.x, polygon.slope.z});
        }
        for (const Triangle& triangle : tile->triangles)
            for (Vec3 point : {triangle.a, triangle.b, triangle.c})
                triangles.insert(triangles.end(), {point.x, point.y, point.z});
    }
    NamedValues arrays;
    arrays["tiles"] = to_array<4>(tiles), arrays["vertices"] = to_array<2>(vertices);
    arrays["polygons"] = to_array<4>(polygons), arrays["planes"] = to_array<3>(planes);
    arrays["corners"] = to_array(corners), arrays["triangles"] = to_array<3, 3>(triangles);
    if (!more_doors.empty()) arrays["more_doors"] = to_array<2>(more_doors);
    return arrays;
}

// Upward-facing triangles in world space, and the polygon that each belongs to.
auto triangulate(const Surface& surface) {
    std::vector<double> points;
    std::vector<int32_t> owners;
    Outline outline;
    surface.for_each_polygon([&](int32_t polygon, int32_t listed) {
        const auto add = [&](Triangle triangle) {
            if (triangle.normal().y == 0) return;
            if (triangle.normal().y < 0) std::swap(triangle.b, triangle.c);
            for (Vec3 point : {triangle.a, triangle.b, triangle.c}) {
                points.resize(points.size() + 3);
                surface.origin.to_world(point, &points[points.size() - 3]);
            }
            owners.push_back(listed);
        };
        const Tile& tile = surface.tile_of(polygon);
        const TilePolygon& source = tile.polygons[surface.index_in_tile(polygon)];
        for (int32_t index = 0; index < source.triangle_count; ++index)
            add(tile.triangles[source.first_triangle + index]);
        if (source.triangle_count) return;
        surface.outline_of(polygon, outline);
        const auto corner = [&](size_t index) { return surface.ground(polygon, outline[index]).point; };
        for (size_t index = 2; index < outline.size(); ++index) add({corner(0), corner(index - 1), corner(index)});
    });
    return tuple_of(to_array<3, 3>(points), to_array(owners));
}

NamedValues describe_polygons(const Surface& surface) {
    const auto count = size_t(surface.listed_count());
    Output<double> sizes(count);
    Output<int32_t> areas(count), doors(count), tiles(count);
    Output<bool> enclosed(count);
    Outline outline;
    surface.for_each_polygon([&](int32_t polygon, int32_t row) {
        const TilePolygon& source = surface.tile_of(polygon).polygons[surface.index_in_tile(polygon)];
        surface.outline_of(polygon, outline);
        sizes[row] = signed_area(outline), areas[row] = source.area,
        doors[row] = source.doors.empty() ? -1 : source.doors[0];
        tiles[row] = surface.polygons[polygon].tile, enclosed[row] = source.enclosed;
    });
    NamedValues arrays;
    arrays["size"] = sizes.release(), arrays["area"] = areas.release(), arrays["door"] = doors.release();
    arrays["tile"] = tiles.release(), arrays["enclosed"] = enclosed.release();
    return arrays;
}

Doors doors_over(const Surface& surface, int32_t listed) {
    return surface.zones[surface.polygons[surface.polygon_listed_as(listed)].zone].doors;
}

// Each edge's ends in world space, its polygon, and the polygon beyond it or -1.
auto describe_edges(const Surface& surface) {
    size_t count = 0, row = 0;
    for (const TileStart& start : surface.starts) count += size_t(start.edge_count);
    Output<double, 2, 3> ends(count);
    Output<int32_t> owners(count), beyond(count);
    surface.for_each_polygon([&](int32_t polygon, int32_t listed) {
        for (int32_t index = surface.polygons[polygon].first_edge; index < surface.polygons[polygon].last_edge;
             ++index, ++row) {
            const Edge& edge = surface.edges[index];
            surface.origin.to_world(surface.ground(polygon, edge.a).point, ends.row(row));
            surface.origin.to_world(surface.ground(polygon, edge.b).point, ends.row(row) + 3);
            owners[row] = listed, beyond[row] = surface.listed(edge.across);
        }
    });
    return tuple_of(ends.release(), owners.release(), beyond.release());
}

SurfacePointer with_only(const Surface& surface, Input<uint8_t> keep) {
    if (keep.shape(0) != size_t(surface.listed_count())) throw std::invalid_argument("each polygon needs a flag");
    nb::gil_scoped_release released;
    std::vector<TilePointer> tiles;
    for (size_t index = 0; index < surface.tiles.size(); ++index) {
        const uint8_t *first = keep.data() + surface.starts[index].listed,
                      *last = keep.data() + surface.starts[index + 1].listed;
        const auto dropped = std::count(first, last, 0);
        if (dropped < last - first)
            tiles.push_back(dropped ? surface.tiles[index]->with_only(first, surface.layout) : surface.tiles[index]);
    }
    return std::make_shared<Surface>(surface.origin, surface.layout, std::move(tiles), surface.level);
}

SurfacePointer merged(const Surface& surface) {
    std::vector<TilePointer> tiles;
    for (const TilePointer& tile : surface.tiles) tiles.push_back(with_merged_polygons(*tile, surface.layout));
    return std::make_shared<Surface>(surface.origin, surface.layout, std::move(tiles), surface.level);
}

void make_network(Network* network, SurfacePointer surface, Points starts, Points ends, Input<double, 2> measures,
                  Input<int32_t, 4> traits, std::shared_ptr<const Network> unedited) {
    std::vector<Link> links(common_length(starts, ends, measures, traits));
    for (size_t row = 0; row < links.size(); ++row)
        links[row] = {local_point(surface->origin, starts, row),
                      local_point(surface->origin, ends, row),
                      float(measures(row, 0)),
                      float(measures(row, 1)),
                      traits(row, 0),
                      traits(row, 1),
                      traits(row, 2) != 0,
                      traits(row, 3) != 0};
    new (network) Network(std::move(surface), std::move(links), std::move(unedited));
}

// Whether a link's start and its end found the mesh.
std::pair<bool, bool> attachment(const Network& network, size_t link) {
    const Crossing& crossing = network.crossings.at(2 * link);
    return {bool(crossing.from), bool(crossing.to)};
}

}  // namespace

void bind_mesh(nb::module_& module) {
    module.attr("AREA_LIMIT") = area_limit;
    nb::class_<TileLayout>(module, "TileLayout")
        .def("__init__", [](TileLayout* layout, float x, float z, float tile_size, float radius, float height,
                            float climb, float cell) {
            for (float size : {tile_size, radius, height, cell})
                if (!(size > 0 && size < 1e9f)) throw std::invalid_argument("a size is out of range");
            if (!(climb >= 0 && std::abs(x) < 1e9f && std::abs(z) < 1e9f))
                throw std::invalid_argument("the grid is out of range");
            new (layout) TileLayout{{x, z}, tile_size, radius, height, climb, cell};
        });
    nb::class_<Surface>(module, "Surface")
        .def_static("from_arrays", surface_from_arrays, nb::arg("origin"), nb::arg("layout"), nb::arg("tiles"),
                    nb::arg("vertices"), nb::arg("polygons"), nb::arg("planes"), nb::arg("corners"),
                    nb::arg("triangles"), nb::arg("level").none(), nb::arg("more_doors") = nb::tuple(),
                    nb::arg("snap") = true)
        .def_prop_ro("polygon_count", &Surface::listed_count)
        .def("listed",
             [](const Surface& surface, size_t polygon) {
                 if (polygon >= surface.polygons.size()) throw std::out_of_range("there is no such polygon");
                 return surface.listed(int32_t(polygon));
             })
        .def("tile_coordinates",
             [](const Surface& surface) {
                 std::vector<std::pair<int32_t, int32_t>> coordinates;
                 for (const TilePointer& tile : surface.tiles) coordinates.emplace_back(tile->x, tile->z);
                 return coordinates;
             })
        .def("to_arrays", surface_to_arrays)
        .def("triangulate", triangulate)
        .def("describe_polygons", describe_polygons)
        .def("describe_edges", describe_edges)
        .def("doors_over", doors_over)
        .def("cut", cut_tiles, nb::call_guard<nb::gil_scoped_release>())
        .def("merged", merged, nb::call_guard<nb::gil_scoped_release>())
        .def("with_only", with_only);
    nb::class_<Network>(module, "Network")
        .def("__init__", make_network, nb::arg("surface"), nb::arg("starts"), nb::arg("ends"), nb::arg("measures"),
             nb::arg("traits"), nb::arg("unedited").none())
        .def("attachment", attachment)
        .def(
            "prepare", [](const Network& network, int threads) { network.landmarks(threads); },
            nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace navai
