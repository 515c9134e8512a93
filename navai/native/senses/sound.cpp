#include "senses/sound.h"

#include "route/wave.h"

namespace navai {
namespace {

Rules rules_of_sound(std::vector<uint8_t> shut_doors) {
    Rules rules;
    rules.shut_doors = std::move(shut_doors), rules.ignore_direction = true;
    return rules;
}

// How far a point is from the space that an agent standing at a place would fill.
float gap_between(const Layout& layout, Vec3 point, const Place& place) {
    const float above = std::max(std::abs(point.y - place.point.y) - layout.agent_height, 0.0f);
    return std::hypot(distance(point.flat(), place.point.flat()), above);
}

// One sound, spread over the ground only as far as the listeners asked about need.
class Spread {
public:
    Spread(const Access& access, const Scene& scene, Wave& wave, Vec3 source, float limit)
        : access_(access), scene_(scene), wave_(wave), source_(source), limit_(limit) {}

    Wave::Arrival reach(Vec3 listener) {
        const Place place = nearest(access_, listener, {});
        if (!place) return {};
        if (access_.island_of(place.polygon) != island_) start(place.polygon);
        if (!(lead_ <= limit_)) return {};
        for (Everywhere guide;;) {
            Wave::Arrival arrival = wave_.arrival(place);
            if (wave_.frontier() >= arrival.cost || wave_.frontier() > limit_ - lead_) {
                arrival.cost += lead_ + gap_between(access_.surface.layout, listener, place);
                return arrival.cost <= limit_ ? arrival : Wave::Arrival{};
            }
            for (int count = 0; count < 4; ++count) wave_.advance(guide);
        }
    }

    int count_doors(int32_t node, const std::vector<uint8_t>& shut) const {
        thread_local Gates gates;
        wave_.trace(node, gates);
        const Surface& surface = access_.surface;
        int count = 0;
        const Doors* last = &surface.zones[0].doors;
        const auto enter = [&](int32_t polygon) {
            const Doors& doors = surface.zones[surface.polygons[polygon].zone].doors;
            for (int32_t door : doors)
                count +=
                    size_t(door) < shut.size() && shut[door] && !std::binary_search(last->begin(), last->end(), door);
            last = &doors;
        };
        enter(wave_.polygon_of(0));
        for (const Gate gate : gates)
            enter(gate.is_link() ? access_.network.crossings[gate.index()].to.polygon
                                 : surface.edges[gate.index()].across);
        return count;
    }

private:
    // A sound from a ledge that cannot be walked to drops to the listener's ground, unless it is walled in.
    void start(int32_t listeners_polygon) {
        const Layout& layout = access_.surface.layout;
        island_ = access_.island_of(listeners_polygon);
        Place from = nearest(access_, source_, {});
        if (access_.island_of(from.polygon) != island_) {
            from = nearest_reachable(access_, listeners_polygon, source_);
            const Vec3 lift{0, layout.agent_height / 2, 0}, start = source_ + lift, end = from.point + lift;
            const Vec3 brink = raised((start.y > end.y ? end : start).flat(), std::max(start.y, end.y));
            if (!scene_.clear(start, brink, blocks_bodies) || !scene_.clear(brink, end, blocks_bodies)) {
                lead_ = infinity;
                return;
            }
        }
        lead_ = gap_between(layout, source_, from);
        wave_.start(access_, from, false);
    }

    const Access& access_;
    const Scene& scene_;
    Wave& wave_;
    Vec3 source_;
    float limit_, lead_ = 0;  // `lead_` is from the source to where the wave starts.
    int32_t island_ = -1;
};

}  // namespace

Acoustics::Acoustics(std::shared_ptr<const Network> network, std::vector<uint8_t> shut_doors)
    : network_(std::move(network)),
      open_(*network_, rules_of_sound({})),
      shut_(*network_, rules_of_sound(std::move(shut_doors))) {}

void Acoustics::measure(const Scene& scene, Vec3 source, float limit, float through_door, const Vec3* listeners,
                        size_t count, float* distances) const {
    thread_local Wave waves[2];
    Spread through(open_, scene, waves[0], source, limit), round(shut_, scene, waves[1], source, limit);
    const std::vector<uint8_t>& shut = shut_.rules.shut_doors;
    for (size_t index = 0; index < count; ++index) {
        const Wave::Arrival arrival = through.reach(listeners[index]);
        float cost = arrival.cost;
        if (const int doors = arrival.node >= 0 && !shut.empty() ? through.count_doors(arrival.node, shut) : 0) {
            const float share = std::pow(through_door, float(doors));
            cost = std::min(share > 0 ? cost / share : infinity, round.reach(listeners[index]).cost);
        }
        distances[index] = cost <= limit ? cost : infinity;
    }
}

}  // namespace navai
