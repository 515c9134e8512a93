// Short ways across the tiles that an edit has changed, so that a route through them is mended and not found afresh.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "mesh/walk.h"

namespace navai {

// Many routes need the same one, so each is found once. Any thread may ask.
class Mending {
public:
    explicit Mending(const FilteredGraph& graph) : graph_(graph) {}

    // Null unless there is one that is nearly straight.
    const Corridor* way(Spot from, Spot to);

private:
    const FilteredGraph& graph_;
    std::mutex lock_;
    std::map<std::tuple<int32_t, int32_t, float, float, float, float>, std::optional<Corridor>> ways_;
};

}  // namespace navai
