#include "bindings/arrays.h"
#include "detour/tile_set.h"

namespace navai {
namespace {

// An MSET file's content; ground and links, as (reference, index) rows; lost_joins and lost_links.
NamedValues detour_tile_set(const Network& network, Input<uint16_t> polygon_flags, Input<uint16_t> link_flags) {
    TileSet set;
    {
        nb::gil_scoped_release released;
        const Surface& surface = *network.surface;
        const auto packed =
            surface.packed ? network.surface
                           : std::make_shared<Surface>(surface.origin, surface.layout, surface.tiles, surface.level);
        set = make_tile_set(Network(packed, network.links, nullptr), {to_vector(polygon_flags), to_vector(link_flags)});
    }
    Output<double, 3> joins(set.lost_joins.size());
    for (size_t row = 0; row < set.lost_joins.size(); ++row)
        network.surface->origin.to_world(set.lost_joins[row], joins.row(row));
    NamedValues made;
    made["content"] = nb::bytes(set.bytes.data(), set.bytes.size());
    made["ground"] = to_array<2>(set.ground), made["links"] = to_array<2>(set.links);
    made["lost_joins"] = joins.release(), made["lost_links"] = set.lost_links;
    return made;
}

}  // namespace

void bind_detour(nb::module_& module) { module.def("detour_tile_set", detour_tile_set); }

}  // namespace navai
