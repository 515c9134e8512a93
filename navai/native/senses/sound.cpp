#include "senses/sound.h"

#include "route/search.h"
#include "support/portable.h"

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
    return portable::hypot(distance(point.flat(), place.point.flat()), above);
}

constexpr float skin = 0.02f;      // Rays keep this far from the surface that a point may lie on.
constexpr float on_floor = 0.15f;  // A point this near to the navmesh's height is taken to be on it.
constexpr Vec3 up{0, 1, 0};

// A point, the air over it up to the height of a head, and the ground that it is open to.
struct Outlet {
    Vec3 point, low, high;
    Place ground;

    Outlet(const FilteredGraph& graph, const Scene& scene, Vec3 at) : point(at), low(at), high(at) {
        const TileLayout& layout = graph.surface.layout;
        ground = nearest(graph, point, {});
        const bool level = ground && std::abs(ground.point.y - point.y) <= on_floor;
        if (level) low.y = high.y = std::max(point.y, ground.point.y) + skin;
        if (level && length_squared((ground.point - point).flat()) <= square(skin)) {
            high.y = ground.point.y + 0.9f * layout.agent_height;  // The navmesh has that much room.
            return;
        }
        const float head = 0.9f * layout.agent_height;
        const float above = scene.first_hit(low + up * skin, up * -1, head, blocks_bodies).distance;
        if (above < head) {
            const float room = scene.first_hit(low + up * skin, up, head - above, blocks_bodies).distance;
            high.y += std::max(std::min(head - above, room - skin), 0.0f);
        }
        // The nearest ground may be on the far side of a wall, or on the floor above.
        if (!ground || is_open_to(scene, ground.point + up * (layout.agent_height / 2))) return;
        const Surface& surface = graph.surface;
        ground = nearest_where(
            surface, point, {2 * layout.agent_height, 8 * layout.agent_height}, nullptr, [&](int32_t polygon) {
                if (!graph.open(polygon)) return false;
                const Vec2 closest = surface.closest_point(polygon, point.flat());
                return is_open_to(scene,
                                  raised(closest, surface.rough_height(polygon, closest) + layout.agent_height / 2));
            });
    }

    // Straight, or by going out over an edge and then down.
    bool is_open_to(const Scene& scene, Vec3 other) const {
        const Vec3 brink = raised(other.flat(), high.y);
        return sees(scene, other) ||
               (other.y < high.y && is_clear(scene, high, brink) && scene.clear(brink, other, blocks_bodies));
    }

    bool sees(const Scene& scene, Vec3 other) const {
        return is_clear(scene, high, other) || (low.y != high.y && is_clear(scene, low, other));
    }

    static bool is_clear(const Scene& scene, Vec3 from, Vec3 to) {
        const float range = distance(from, to);
        return range <= skin || scene.clear(from + (to - from) * (skin / range), to, blocks_bodies);
    }
};

// The ground beneath where a line through the air is stopped.
Place landing(const FilteredGraph& graph, const Scene& scene, Vec3 from, Vec3 to) {
    const TileLayout& layout = graph.surface.layout;
    const float range = distance(from, to);
    if (range <= skin) return {};
    const Vec3 direction = (to - from) * (1 / range);
    const float flown = scene.first_hit(from, direction, range, blocks_bodies).distance - layout.agent_radius;
    if (!(flown > layout.agent_radius && flown < range)) return {};
    const Vec3 end = from + direction * flown;
    const Place place = nearest(graph, end, {2 * layout.agent_radius, infinity});
    const bool beneath = place && place.point.y < end.y;
    return beneath && scene.clear(end, place.point + up * (layout.agent_height / 2), blocks_bodies) ? place : Place{};
}

// One sound, spread over the ground only as far as the listeners asked about need.
class SoundSearch {
public:
    SoundSearch(const FilteredGraph& graph, const Scene& scene, Search& search, const Outlet& source, float limit)
        : graph_(graph), scene_(scene), search_(search), source_(source), limit_(limit) {}

    Search::Arrival reach(Vec3 listener, Place place) {
        if (place && !graph_.open(place.polygon)) place = nearest(graph_, place.point, {});
        if (!place || !source_.ground) return {};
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
        Place from = source_.ground;
        if (!graph_.open(from.polygon)) from = nearest(graph_, from.point, {});
        if (graph_.island_of(from.polygon) != island_) {
            from = nearest_reachable(graph_, listeners_polygon, source_.point);
            const Vec3 lift{0, layout.agent_height / 2, 0}, end = from.point + lift;
            const Vec3 start = raised(source_.point.flat(), std::min(source_.point.y + lift.y, source_.high.y));
            const Vec3 brink = raised((start.y > end.y ? end : start).flat(), std::max(start.y, end.y));
            if (!scene_.clear(start, brink, blocks_bodies) || !scene_.clear(brink, end, blocks_bodies)) {
                lead_ = infinity;
                return;
            }
        }
        lead_ = gap_between(layout, source_.point, from);
        search_.start(graph_, from, false);
    }

    const FilteredGraph& graph_;
    const Scene& scene_;
    Search& search_;
    const Outlet& source_;
    float limit_, lead_ = 0;  // `lead_` is from the source to where the search starts.
    int32_t island_ = -1;
};

// A sound's way over the ground: through shut doors or round them, whichever is louder.
class GroundWave {
public:
    GroundWave(const FilteredGraph& open, const FilteredGraph& shut, const Scene& scene, Search (&searches)[2],
               const Outlet& source, float limit, float through_door)
        : through_(open, scene, searches[0], source, limit),
          round_(shut, scene, searches[1], source, limit),
          doors_(shut.filter.shut_doors),
          through_door_(through_door) {}

    // The radius that it takes to reach a point by way of a place, and then go `further`.
    float cost(Vec3 point, Place place, float further = 0) {
        const Search::Arrival arrival = through_.reach(point, place);
        const int doors = arrival.node >= 0 && !doors_.empty() ? through_.count_doors(arrival.node, doors_) : 0;
        if (!doors) return arrival.cost + further;
        const float share = float(portable::pow(through_door_, double(doors)));
        return std::min(share > 0 ? (arrival.cost + further) / share : infinity,
                        round_.reach(point, place).cost + further);
    }

private:
    SoundSearch through_, round_;
    const std::vector<uint8_t>& doors_;
    float through_door_;
};

}  // namespace

Acoustics::Acoustics(std::shared_ptr<const Network> network, std::vector<uint8_t> shut_doors)
    : network_(std::move(network)),
      open_(*network_, filter_for_sound({})),
      shut_(*network_, filter_for_sound(std::move(shut_doors))) {}

void Acoustics::measure(const Scene& scene, Vec3 source, float limit, float through_door, const Listener* listeners,
                        size_t count, float* distances) const {
    if (!count) return;
    thread_local Search searches[2][2];
    const Outlet outlet(open_, scene, source);
    GroundWave wave(open_, shut_, scene, searches[0], outlet, limit, through_door);
    const auto cost_to = [&](const Listener& listener) {
        const auto [feet, ear] = listener;
        const float straight = distance(source, raised(feet.flat(), clamp(source.y, feet.y, ear.y)));
        if (straight <= limit && outlet.sees(scene, ear)) return straight;
        const Place ground = Outlet(open_, scene, feet).ground;
        float cost = wave.cost(feet, ground);
        if (cost <= limit || straight > limit) return cost;

        // It may also go round something and then over a kerb, a pit or a railing; or the other way about.
        const auto is_flown_to = [&](Place from, Place to) { return to && !(from && walk(open_, from, to).arrived); };
        if (const Place place = landing(open_, scene, ear, outlet.high); is_flown_to(ground, place))
            cost = wave.cost(place.point, place, distance(place.point, feet));
        if (cost <= limit) return cost;
        if (const Place place = landing(open_, scene, outlet.high, ear); is_flown_to(outlet.ground, place)) {
            const float flown = distance(source, place.point);
            const Outlet onward(open_, scene, place.point);
            cost = GroundWave(open_, shut_, scene, searches[1], onward, limit - flown, through_door)
                       .cost(feet, ground, flown);
        }
        return cost;
    };
    for (size_t index = 0; index < count; ++index) {
        const float cost = cost_to(listeners[index]);
        distances[index] = cost <= limit ? cost : infinity;
    }
}

}  // namespace navai
