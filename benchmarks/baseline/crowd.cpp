// DetourCrowd with avoidance, turn anticipation and both path optimisations on, and separation off.
#include <DetourCommon.h>
#include <DetourCrowd.h>

#include "mesh.h"

namespace baseline {

struct Crowd {
    const Mesh& mesh;
    int count;
    Owned<dtCrowd> agents = own(dtAllocCrowd(), dtFreeCrowd);
};

namespace {

constexpr int most_agents = 65535 / 4;  // The proximity grid has four entries an agent, and 16-bit indices.

// In radii. DetourCrowd's documentation suggests 8 and 30. With a neighbour range of 8 it is slower, overlaps more
// and leaves stragglers in the quality scenes; of 4, 5 and 8, only 5 brings every agent home.
constexpr float neighbour_range = 5, shortcut_range = 30;

// A middling quality. The library's own default samples five levels deep, which is slower.
constexpr unsigned char sample_directions = 7, sample_rings = 2, sample_depth = 3;

}  // namespace

extern "C" double baseline_make_crowd(Mesh* mesh, const float* points, int count, float radius, float height, float max_speed,
                                      float acceleration, Crowd** made) {
    return timed([&] {
        require(count > 0 && count <= most_agents, "DetourCrowd holds from 1 to 16,383 agents");
        std::unique_ptr<Crowd> crowd(new Crowd{*mesh, count});
        require(crowd->agents->init(count, radius, mesh->surface.get()), "DetourCrowd could not start");
        dtObstacleAvoidanceParams avoidance = *crowd->agents->getObstacleAvoidanceParams(0);
        avoidance.adaptiveDivs = sample_directions, avoidance.adaptiveRings = sample_rings, avoidance.adaptiveDepth = sample_depth;
        crowd->agents->setObstacleAvoidanceParams(0, &avoidance);
        dtCrowdAgentParams body{};
        body.radius = radius, body.height = height, body.maxSpeed = max_speed, body.maxAcceleration = acceleration;
        body.collisionQueryRange = neighbour_range * radius, body.pathOptimizationRange = shortcut_range * radius;
        body.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
        for (int index = 0; index < count; ++index)
            require(crowd->agents->addAgent(points + 3 * index, &body) == index, "DetourCrowd refused an agent");
        *made = crowd.release();
    });
}

extern "C" double baseline_move_each(Crowd* crowd, const float* goals) {
    return timed([&] {
        float goal[3];
        for (int index = 0; index < crowd->count; ++index)
            if (const dtPolyRef polygon = crowd->mesh.locate(goals + 3 * index, goal))
                crowd->agents->requestMoveTarget(index, polygon, goal);
    });
}

// Sends agents `first`, `first + stride` and so on to one point.
extern "C" double baseline_move_some(Crowd* crowd, const float* point, int first, int stride) {
    return timed([&] {
        require(first >= 0 && stride > 0, "first must be at least 0, and stride at least 1");
        float goal[3];
        const dtPolyRef polygon = crowd->mesh.locate(point, goal);
        require(polygon, "the goal is off the mesh");
        for (int index = first; index < crowd->count; index += stride) crowd->agents->requestMoveTarget(index, polygon, goal);
    });
}

extern "C" double baseline_step(Crowd* crowd, float seconds) {
    return timed([&] { crowd->agents->update(seconds, nullptr); });
}

// An agent that waits in the path queue walks the stub of a quick search; that is not yet a route.
extern "C" double baseline_read_crowd(Crowd* crowd, float* positions, bool* has_route) {
    return timed([&] {
        for (int index = 0; index < crowd->count; ++index) {
            const dtCrowdAgent& agent = *crowd->agents->getAgent(index);
            dtVcopy(positions + 3 * index, agent.npos);
            has_route[index] = agent.targetState == DT_CROWDAGENT_TARGET_VALID;
        }
    });
}

extern "C" void baseline_free_crowd(Crowd* crowd) { delete crowd; }

}  // namespace baseline
