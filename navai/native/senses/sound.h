// How far sound has to go: straight through open air, or the way that an agent would walk, through shut doors too.
#pragma once

#include "level/scene.h"
#include "mesh/nearest.h"
#include "senses/vision.h"

namespace navai {

struct Listener {
    Vec3 feet, ear;

    // One that the core moves has room to stand, so crouching behind something does not deafen it.
    static Listener of(const Origin& origin, const Body& body, const Anatomy& anatomy) {
        const Vec3 feet = origin.to_local(body.position);
        const float stance = body.external ? anatomy.stances[body.stance] : 1;
        return {feet, feet + Vec3{0, body.height * stance * anatomy.points[0], 0}};
    }
};

// A navmesh as sound finds it. All ground is alike, and links lead both ways.
class Acoustics {
public:
    Acoustics(std::shared_ptr<const Network> network, std::vector<uint8_t> shut_doors);

    // For each listener, the least radius at which a sound from `source` is heard, or infinity if that is over `limit`.
    // A shut door lets `through_door` of a radius pass.
    void measure(const Scene& scene, Vec3 source, float limit, float through_door, const Listener* listeners,
                 size_t count, float* distances) const;

private:
    std::shared_ptr<const Network> network_;
    FilteredGraph open_, shut_;
};

}  // namespace navai
