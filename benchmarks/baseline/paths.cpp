// Detour's usual route: findNearestPoly at both ends, findPath, then findStraightPath.
#include <DetourCommon.h>

#include "mesh.h"

namespace baseline {
namespace {

// Leaves the corners in `mesh.corners` and returns their count, which is 0 if either end is off the mesh.
int find_path(Mesh& mesh, const float* start, const float* goal, bool& complete) {
    complete = false;
    float from[3], to[3];
    const dtPolyRef first = mesh.locate(start, from), last = mesh.locate(goal, to);
    if (!first || !last) return 0;
    int polygons = 0, corners = 0;
    const dtStatus status =
        mesh.query->findPath(first, last, from, to, &mesh.filter, mesh.corridor.data(), &polygons, int(mesh.corridor.size()));
    require(dtStatusSucceed(status) && polygons > 0, "Detour's search failed");
    require(!dtStatusDetail(status, DT_OUT_OF_NODES | DT_BUFFER_TOO_SMALL), "Detour's search ran out of room");
    complete = mesh.corridor[size_t(polygons - 1)] == last;
    mesh.query->findStraightPath(from, to, mesh.corridor.data(), polygons, mesh.corners.data(), nullptr, nullptr, &corners,
                                 int(mesh.corners.size() / 3));
    return corners;
}

}  // namespace

extern "C" double baseline_find_paths(Mesh* mesh, const float* starts, const float* goals, int count, double* lengths,
                                      bool* complete) {
    return timed([&] {
        for (int index = 0; index < count; ++index) {
            const int corners = find_path(*mesh, starts + 3 * index, goals + 3 * index, complete[index]);
            const float* points = mesh->corners.data();
            lengths[index] = 0;
            for (int corner = 1; corner < corners; ++corner) lengths[index] += dtVdist(points + 3 * corner - 3, points + 3 * corner);
        }
    });
}

// `*corners` points into the mesh, and holds until its next search.
extern "C" double baseline_find_corners(Mesh* mesh, const float* start, const float* goal, const float** corners, int* count) {
    return timed([&] {
        bool complete = false;
        *count = find_path(*mesh, start, goal, complete);
        *corners = mesh->corners.data();
    });
}

}  // namespace baseline
