// Sight that the host has a say in. The core never calls out, so it lists its lines first and is told of them after.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "support/geometry.h"

namespace navai {

// The observer's slot, the `target_id` of the track that it would fill, and which of the target's points it is.
using LineName = std::array<int32_t, 3>;

struct SightLine {
    LineName name;
    Vec3 from, to;
};

// The lines that both the scene and the host have found clear.
class ClearLines {
public:
    explicit ClearLines(std::vector<LineName> names) : names_(std::move(names)) {
        std::sort(names_.begin(), names_.end());
    }

    bool contains(const LineName& name) const { return std::binary_search(names_.begin(), names_.end(), name); }

private:
    std::vector<LineName> names_;
};

}  // namespace navai
