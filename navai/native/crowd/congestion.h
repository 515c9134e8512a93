// Congestion: the queues at narrow places, as tolls that a route search pays in metres.
//
// An agent that is held up notes the first bottleneck on its route. Those notes are all the state there is: the queues
// are counted from them afresh whenever someone is choosing a way round.
#pragma once

#include "crowd/neighbour_state.h"
#include "route/find_route.h"

namespace navai {

// The first narrow place on the next stretch of a route. Its width is 0 if there is none.
Bottleneck find_bottleneck(const FilteredGraph& graph, const Body& body, const Corridor& corridor, Vec2 point);

class Congestion {
public:
    // `queuing` holds the slots of those who have noted a bottleneck.
    void count(Bodies bodies, const std::vector<NeighbourState>& agents, const std::vector<int32_t>& queuing);

    // What the queues near an agent would cost it. If it is in one, that comes first.
    void tolls_for(const Body& body, Vec2 point, std::vector<Toll>& tolls) const;

private:
    static constexpr int rings = 16;

    struct Queue {
        Bottleneck at;
        int32_t by_distance[rings] = {};
        float blocked_for = infinity;  // The least of its members'.
    };

    std::vector<Queue> queues_;
};

Toll toll_at(const Bottleneck& bottleneck, float radius, float metres);

}  // namespace navai
