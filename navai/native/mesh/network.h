// A surface and the links that join places on it.
#pragma once

#include <mutex>

#include "mesh/surface.h"

namespace navai {

struct Link {
    Vec3 start, end;
    float cost = 0;  // In metres of walking.
    float duration = 0;
    int32_t area = 0;
    int32_t id = 0;
    bool two_way = true;
    bool single_file = false;
};

// One way over a link: crossing 2i runs from link i's start to its end, and 2i + 1 back.
struct Crossing {
    Place from, to;
    int32_t next = -1;  // Another that leaves the same polygon.
};

class Landmarks;

class Network {
public:
    // `unedited` has the same links on the surface as it was baked, if edits have changed that surface.
    Network(SurfacePointer surface, std::vector<Link> links, std::shared_ptr<const Network> unedited);

    const SurfacePointer surface;
    const std::vector<Link> links;
    const std::shared_ptr<const Network> unedited;
    std::vector<Crossing> crossings;

    int32_t first_crossing(int32_t polygon) const { return first_crossings_.empty() ? -1 : first_crossings_[polygon]; }

    // Worked out when a search first needs them.
    const Landmarks& landmarks(int threads) const;

private:
    std::vector<int32_t> first_crossings_;
    mutable std::once_flag landmarks_made_;
    mutable std::shared_ptr<const Landmarks> landmarks_;
};

}  // namespace navai
