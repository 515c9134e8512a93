// How far sound has to go: the way that an agent would walk, but through shut doors too.
#pragma once

#include "level/scene.h"
#include "mesh/nearest.h"

namespace navai {

// A navmesh as sound finds it. All ground is alike, and links lead both ways.
class Acoustics {
public:
    Acoustics(std::shared_ptr<const Network> network, std::vector<uint8_t> shut_doors);

    // For each listener, the least radius at which a sound from `source` is heard, or infinity if that is over `limit`.
    // A shut door lets `through_door` of a radius pass.
    void measure(const Scene& scene, Vec3 source, float limit, float through_door, const Vec3* listeners, size_t count,
                 float* distances) const;

private:
    std::shared_ptr<const Network> network_;
    FilteredGraph open_, shut_;
};

}  // namespace navai
