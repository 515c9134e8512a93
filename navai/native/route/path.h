// Paths as users see them: a status and a line of points.
#pragma once

#include "mesh/nearest.h"
#include "route/shortest_route.h"

namespace navai {

enum class PathStatus : int8_t { complete, unreachable, goal_off_mesh, start_off_mesh };

struct PathOptions {
    Snap snap;
    bool exact = false, follow_ground = false;
    float clearance = 0;
};

struct Path {
    PathStatus status = PathStatus::start_off_mesh;
    std::vector<Vec3> points;
    std::vector<int32_t> links;  // For each point, the id of the link that leads on from it, or -1.
    double length = 0;
};

// Where a route from `from` towards `goal` ends: at the goal, or as near to it as can be reached.
std::pair<Place, PathStatus> find_destination(const FilteredGraph& graph, int32_t from, Vec3 goal, Snap snap);

// An order for a batch in which each route is near the one before, and finds much of what it reads in the cache.
std::vector<uint32_t> order_by_place(const std::vector<std::pair<Vec3, Vec3>>& ends);

Path find_path(const FilteredGraph& graph, Vec3 start, Vec3 goal, const PathOptions& options);

// The path to whichever goal is cheapest to reach, and that goal's index, or -1 if none can be reached.
std::pair<Path, int64_t> find_path_to_nearest(const FilteredGraph& graph, Vec3 start, const std::vector<Vec3>& goals,
                                              const PathOptions& options);

// The length of the path to each goal, from one search; infinite where there is none within `limit`.
void find_distances(const FilteredGraph& graph, Vec3 start, const std::vector<Vec3>& goals, Snap snap, float limit,
                    int threads, double* lengths);

}  // namespace navai
