#include "senses/sound.h"

#include "route/search.h"

namespace navai {
namespace {

QueryFilter filter_for_sound(std::vector<uint8_t> shut_doors) {
    QueryFilter filter;
    filter.shut_doors = std::move(shut_doors), filter.ignore_direction = true;
    return filter;
}

// How far a point is from the space that an agent standing at a place would fill.
float gap_between(const TileLayout& layout, Vec3 point, const Place& place) {
    const float above = std::max(std::abs(point.y - place.point.y) - layout.agent_height, 0.0f);
    return std::hypot(distance(point.flat(), place.point.flat()), above);
}

// One sound, spread over the ground only as far as the listeners asked about need.
class SoundSearch {
public:
    SoundSearch(const FilteredGraph& graph, const Scene& scene, Search& search, Vec3 source, float limit)
        : graph_(graph), scene_(scene), search_(search), source_(source), limit_(limit) {}

    Search::Arrival reach(Vec3 listener) {
        const Place place = nearest(graph_, listener, {});
        if (!place) return {};
        if (graph_.island_of(place.polygon) != island_) start(place.polygon);
        if (!(lead_ <= limit_)) return {};
        for (Everywhere guide;;) {
            Search::Arrival arrival = search_.arrival(place);
            if (search_.frontier() >= arrival.cost || search_.frontier() > limit_ - lead_) {
                arrival.cost += lead_ + gap_between(graph_.surface.layout, listener, place);
                return arrival.cost <= limit_ ? arrival : Search::Arrival{};
            }
            for (int count = 0; count < 4; ++count) search_.advance(guide);
        }
    }

    int count_doors(int32_t node, const std::vector<uint8_t>& shut) const {
        thread_local Corridor corridor;
        search_.trace(node, corridor);
        const Surface& surface = graph_.surface;
        int count = 0;
        const Doors* last = &surface.zones[0].doors;
        const auto enter = [&](int32_t polygon) {
            const Doors& doors = surface.zones[surface.polygons[polygon].zone].doors;
            for (int32_t door : doors)
                count +=
                    size_t(door) < shut.size() && shut[door] && !std::binary_search(last->begin(), last->end(), door);
            last = &doors;
        };
        enter(search_.polygon_of(0));
        for (const Portal portal : corridor)
            enter(portal.is_link() ? graph_.network.crossings[portal.index()].to.polygon
                                   : surface.edges[portal.index()].across);
        return count;
    }

private:
    // A sound from a ledge that cannot be walked to drops to the listener's ground, unless it is walled in.
    void start(int32_t listeners_polygon) {
        const TileLayout& layout = graph_.surface.layout;
        island_ = graph_.island_of(listeners_polygon);
        Place from = nearest(graph_, source_, {});
        if (graph_.island_of(from.polygon) != island_) {
            from = nearest_reachable(graph_, listeners_polygon, source_);
            const Vec3 lift{0, layout.agent_height / 2, 0}, start = source_ + lift, end = from.point + lift;
            const Vec3 brink = raised((start.y > end.y ? end : start).flat(), std::max(start.y, end.y));
            if (!scene_.clear(start, brink, blocks_bodies) || !scene_.clear(brink, end, blocks_bodies)) {
                lead_ = infinity;
                return;
            }
        }
        lead_ = gap_between(layout, source_, from);
        search_.start(graph_, from, false);
    }

    const FilteredGraph& graph_;
    const Scene& scene_;
    Search& search_;
    Vec3 source_;
    float limit_, lead_ = 0;  // `lead_` is from the source to where the search starts.
    int32_t island_ = -1;
};

}  // namespace

Acoustics::Acoustics(std::shared_ptr<const Network> network, std::vector<uint8_t> shut_doors)
    : network_(std::move(network)),
      open_(*network_, filter_for_sound({})),
      shut_(*network_, filter_for_sound(std::move(shut_doors))) {}

void Acoustics::measure(const Scene& scene, Vec3 source, float limit, float through_door, const Vec3* listeners,
                        size_t count, float* distances) const {
    thread_local Search searches[2];
    SoundSearch through(open_, scene, searches[0], source, limit), round(shut_, scene, searches[1], source, limit);
    const std::vector<uint8_t>& shut = shut_.filter.shut_doors;
    for (size_t index = 0; index < count; ++index) {
        const Search::Arrival arrival = through.reach(listeners[index]);
        float cost = arrival.cost;
        if (const int doors = arrival.node >= 0 && !shut.empty() ? through.count_doors(arrival.node, shut) : 0) {
            const float share = std::pow(through_door, float(doors));
            cost = std::min(share > 0 ? cost / share : infinity, round.reach(listeners[index]).cost);
        }
        distances[index] = cost <= limit ? cost : infinity;
    }
}

}  // namespace navai
