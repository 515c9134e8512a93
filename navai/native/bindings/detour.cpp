#include "bindings/arrays.h"
#include "detour/tile_set.h"

namespace navai {
namespace {

nb::tuple detour_tile_set(const Network& network, Input<uint16_t> polygon_flags, Input<uint16_t> link_flags) {
    TileSet set;
    {
        nb::gil_scoped_release released;
        set = make_tile_set(network, {to_vector(polygon_flags), to_vector(link_flags)});
    }
    Output<double, 3> joins(set.lost_joins.size());
    for (size_t row = 0; row < set.lost_joins.size(); ++row)
        network.surface->origin.to_world(set.lost_joins[row], joins.row(row));
    return nb::make_tuple(nb::bytes(set.bytes.data(), set.bytes.size()), joins.release(), set.lost_links);
}

}  // namespace

void bind_detour(nb::module_& module) { module.def("detour_tile_set", detour_tile_set); }

}  // namespace navai
