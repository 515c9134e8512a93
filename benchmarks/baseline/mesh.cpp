#include "mesh.h"

#include <DetourNode.h>

#include <algorithm>

namespace baseline {

thread_local std::string last_error;

Mesh::Mesh(const dtNavMeshParams& layout, std::vector<TileData> tiles, const std::vector<dtTileRef>& references) {
    require(dtStatusSucceed(surface->init(&layout)), "Detour refused the mesh's layout");
    for (size_t index = 0; index < tiles.size(); ++index) {
        auto* bytes = static_cast<unsigned char*>(tiles[index].bytes.get());
        const dtTileRef wanted = references.empty() ? 0 : references[index];
        const dtStatus status = surface->addTile(bytes, tiles[index].size, DT_TILE_FREE_DATA, wanted, nullptr);
        require(dtStatusSucceed(status), "Detour refused a tile");
        const auto* header = static_cast<const dtMeshHeader*>(tiles[index].bytes.release());
        polygon_count += header->polyCount;
        // Points from another mesh of the same level are never further off, and a small box is the quickest.
        reach[0] = reach[2] = std::max(header->walkableRadius, 0.1f);
        reach[1] = std::max(header->walkableHeight / 2, 0.1f);
    }
    // Enough to finish any search, and no more, since each search clears the pool.
    const int nodes = std::clamp(polygon_count * DT_MAX_STATES_PER_NODE, 64, 65535);
    require(dtStatusSucceed(query->init(surface.get(), nodes)), "Detour refused the size of its search");
    corridor.resize(size_t(polygon_count) + 1);
    corners.resize(3 * (2 * corridor.size() + 2));
}

dtPolyRef Mesh::locate(const float* point, float* nearest) const {
    dtPolyRef polygon = 0;
    query->findNearestPoly(point, reach, &filter, &polygon, nearest);
    return polygon;
}

extern "C" const char* baseline_error() { return last_error.c_str(); }

extern "C" int baseline_polygon_count(const Mesh* mesh) { return mesh->polygon_count; }

extern "C" void baseline_free_mesh(Mesh* mesh) { delete mesh; }

}  // namespace baseline
