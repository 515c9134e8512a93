#include "bake/baker.h"
#include "bindings/arrays.h"
#include "support/parallel.h"

namespace navai {
namespace {

SurfacePointer bake(const Baker& baker, const std::vector<TileCoordinates>& coordinates,
                    const std::vector<Stamp>& stamps, int threads) {
    std::vector<TilePointer> tiles = baker.bake(coordinates, stamps, threads);
    tiles.erase(
        std::remove_if(tiles.begin(), tiles.end(), [](const TilePointer& tile) { return tile->polygons.empty(); }),
        tiles.end());
    return std::make_shared<Surface>(baker.level->origin, baker.layout, std::move(tiles), baker.level);
}

// What `bake` would have given, from surfaces that were each baked from a part of the level.
SurfacePointer join(const Baker& baker, const std::vector<SurfacePointer>& parts, int threads) {
    std::vector<TilePointer> tiles;
    for (const SurfacePointer& part : parts) tiles.insert(tiles.end(), part->tiles.begin(), part->tiles.end());
    std::sort(tiles.begin(), tiles.end(),
              [](const TilePointer& a, const TilePointer& b) { return std::pair(a->z, a->x) < std::pair(b->z, b->x); });
    parallel_for(tiles.size(), 1, threads, [&](size_t index) {
        auto tile = std::make_shared<Tile>(*tiles[index]);
        baker.mark_enclosed(*tile);
        tiles[index] = std::move(tile);
    });
    return std::make_shared<Surface>(baker.level->origin, baker.layout, std::move(tiles), baker.level);
}

// The lowest x and z, then the highest, in world space.
std::array<double, 4> surroundings(const Baker& baker, TileCoordinates tile) {
    const Box box = baker.surroundings(tile);
    const Origin& origin = baker.level->origin;
    return {origin.x + box.low.x, origin.z + box.low.z, origin.x + box.high.x, origin.z + box.high.z};
}

// `current` with the `changed` tiles baked again and the `restored` ones as they are in `unedited`.
SurfacePointer rebake(const Baker& baker, const Surface& unedited, const Surface& current,
                      std::vector<TileCoordinates> changed, const std::vector<TileCoordinates>& restored,
                      const std::vector<Stamp>& stamps, int threads) {
    if (current.tiles.size() != unedited.tiles.size()) throw std::invalid_argument("the surfaces have different tiles");
    const auto missing = [&](TileCoordinates at) { return unedited.find_tile(at[0], at[1]) < 0; };
    changed.erase(std::remove_if(changed.begin(), changed.end(), missing), changed.end());
    std::vector<TilePointer> tiles = current.tiles;
    for (const TilePointer& tile : baker.bake(changed, stamps, threads))
        tiles[unedited.find_tile(tile->x, tile->z)] = trimmed_to(tile, unedited);
    for (TileCoordinates at : restored)
        if (const int32_t index = unedited.find_tile(at[0], at[1]); index >= 0) tiles[index] = unedited.tiles[index];
    return std::make_shared<Surface>(unedited.origin, unedited.layout, std::move(tiles), unedited.level);
}

void make_baker(Baker* baker, std::shared_ptr<const GeometryTree> level, Input<uint8_t> areas, const TileLayout& layout,
                float cell_height, float floor, float max_slope, int tile_cells, int radius_cells, int height_cells,
                int climb_cells, int standing_cells, int crouch_area, bool measures_necks, int rise_cells) {
    new (baker) Baker(std::move(level), to_vector(areas), layout,
                      {cell_height, floor, max_slope, tile_cells, radius_cells, height_cells, climb_cells,
                       standing_cells, crouch_area, measures_necks, rise_cells});
}

}  // namespace

void bind_bake(nb::module_& module) {
    module.attr("UNWALKABLE_AREA") = unwalkable_area;
    nb::enum_<Stamp::Kind>(module, "StampKind")
        .value("AREA", Stamp::area)
        .value("DOOR", Stamp::door)
        .value("OBSTACLE", Stamp::obstacle);
    nb::class_<Stamp>(module, "Stamp")
        .def("__init__", [](Stamp* stamp, Stamp::Kind kind, int32_t number, const Prism& prism, int32_t lasting_area) {
            if (number < 0 || (kind == Stamp::area && number >= area_limit))
                throw std::invalid_argument("a stamp's number is out of range");
            new (stamp) Stamp{kind, number, prism, lasting_area};
        });
    nb::class_<Baker>(module, "Baker")
        .def("__init__", make_baker)
        .def_prop_ro("tiles_done", [](const Baker& baker) { return baker.tiles_done.load(); })
        .def("cancel", [](Baker& baker) { baker.cancelled = true; })
        .def("bake", bake, nb::call_guard<nb::gil_scoped_release>())
        .def("surroundings", surroundings)
        .def("join", join, nb::call_guard<nb::gil_scoped_release>())
        .def("rebake", rebake, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace navai
