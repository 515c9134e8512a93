// What the baseline's entry points share. Each returns the seconds that its work took, or -1 after an error.
#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace baseline {

inline void require(bool succeeded, const char* complaint) {
    if (!succeeded) throw std::runtime_error(complaint);
}

template <class Item>
using Owned = std::unique_ptr<Item, void (*)(Item*)>;

template <class Item>
Owned<Item> own(Item* item, void (*release)(Item*)) {
    if (!item) throw std::bad_alloc();
    return {item, release};
}

extern thread_local std::string last_error;

// No exception may cross into ctypes.
template <class Work>
double timed(Work work) {
    try {
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    } catch (const std::exception& error) {
        last_error = error.what();
        return -1;
    }
}

struct TileData {
    Owned<void> bytes;
    int size;
};

struct Mesh {
    // `references` gives each tile's, or is empty to let Detour choose.
    Mesh(const dtNavMeshParams& layout, std::vector<TileData> tiles, const std::vector<dtTileRef>& references);

    // The nearest polygon, or 0, and the nearest point of it.
    dtPolyRef locate(const float* point, float* nearest) const;

    Owned<dtNavMesh> surface = own(dtAllocNavMesh(), dtFreeNavMesh);
    Owned<dtNavMeshQuery> query = own(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
    dtQueryFilter filter;
    int polygon_count = 0;
    float reach[3] = {0, 0, 0};
    std::vector<dtPolyRef> corridor;
    std::vector<float> corners;
};

}  // namespace baseline
