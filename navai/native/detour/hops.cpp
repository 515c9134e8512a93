#include "detour/hops.h"

#include <set>
#include <stdexcept>

#include "mesh/nearest.h"

namespace navai {
namespace {

constexpr float longest_hop = 0.95f;  // Of a tile's width, along either axis.
constexpr int most_lifts = 64;

struct Stop {
    TilePlace tile;
    Vec3 point;
};

class HopPlanner {
public:
    explicit HopPlanner(const Surface& surface)
        : surface_(surface),
          layout_(surface.layout),
          slots_(int64_t(clamp(2 * layout_.tile_size / layout_.agent_radius, 16, 1e6f))) {}

    void add(int32_t link, const Crossing& crossing) {
        const Stop start = on_ground(crossing.from), end = on_ground(crossing.to);
        const Vec3 span = end.point - start.point;
        const bool near =
            std::abs(start.tile.first - end.tile.first) <= 1 && std::abs(start.tile.second - end.tile.second) <= 1;
        const float reach = std::max(std::abs(span.x), std::abs(span.z));
        const int32_t count = near ? 1 : int32_t(reach / (longest_hop * layout_.tile_size)) + 1;
        if ((stone_count_ += size_t(count - 1)) >> reference_bits)
            throw std::length_error("its links cross more tiles than Detour can number");
        Stop last = start;
        for (int32_t hop = 1; hop <= count; ++hop) {
            const Stop next = hop < count ? add_stone(link, start.point + span * (float(hop) / float(count))) : end;
            tiles[last.tile].leaving.push_back({last.point, next.point, link});
            ++tiles[next.tile].arriving;
            last = next;
        }
    }

    std::map<TilePlace, TileHops> tiles;

private:
    // Detour gives each end of a link to a tile by its position, so an end on a border is moved a little inwards.
    Stop on_ground(Place place) const {
        const Tile& tile = surface_.tile_of(place.polygon);
        const float inset = std::min(layout_.agent_radius, layout_.tile_size) / 8;
        Vec3& point = place.point;
        point.x = clamp(point.x, layout_.border_x(tile.x) + inset, layout_.border_x(tile.x + 1) - inset);
        point.z = clamp(point.z, layout_.border_z(tile.z) + inset, layout_.border_z(tile.z + 1) - inset);
        point.y = surface_.rough_height(place.polygon, point.flat());
        return {{tile.z, tile.x}, point};
    }

    // Each stone has a slot of its own in plan, or Detour could attach a hop to another link's.
    Stop add_stone(int32_t link, Vec3 wanted) {
        const double width = layout_.tile_size;
        const double x = (wanted.x - layout_.corner.x) / width, z = (wanted.z - layout_.corner.z) / width;
        const TilePlace tile{int32_t(std::floor(z)), int32_t(std::floor(x))};
        std::set<int64_t>& taken = taken_[tile];
        if (int64_t(taken.size()) == slots_ * slots_) throw std::length_error("too many long links cross one tile");
        const auto slot_of = [&](double share) { return std::min(int64_t(share * double(slots_)), slots_ - 1); };
        int64_t slot = slot_of(z - tile.first) * slots_ + slot_of(x - tile.second);
        while (!taken.insert(slot).second) slot = (slot + 1) % (slots_ * slots_);

        const float pitch = layout_.tile_size / float(slots_), half = 0.45f * pitch;
        const Vec3 centre = overhead({layout_.border_x(tile.second) + (float(slot % slots_) + 0.5f) * pitch, wanted.y,
                                      layout_.border_z(tile.first) + (float(slot / slots_) + 0.5f) * pitch});
        const Triangle corners{centre + Vec3{-half, 0, -half}, centre + Vec3{0, 0, half},
                               centre + Vec3{half, 0, -half}};
        tiles[tile].stones.push_back({corners, link});
        return {tile, centre};
    }

    // A stone is kept above agents' heads, so that a search for the nearest polygon finds the ground instead.
    Vec3 overhead(Vec3 point) const {
        const Snap near{3 * layout_.agent_radius, 0.99f * layout_.agent_height};
        for (int lift = 0; lift < most_lifts; ++lift) {
            const Place ground = nearest_where(surface_, point, near, nullptr, [](int32_t) { return true; });
            if (!ground) break;
            const float height = surface_.rough_height(ground.polygon, ground.point.flat());
            point.y = std::max(point.y + layout_.cell_size, height + layout_.agent_height);
        }
        return point;
    }

    const Surface& surface_;
    const TileLayout& layout_;
    const int64_t slots_;  // Along a tile's side.
    std::map<TilePlace, std::set<int64_t>> taken_;
    size_t stone_count_ = 0;
};

}  // namespace

std::map<TilePlace, TileHops> plan_hops(const Network& network) {
    HopPlanner planner(*network.surface);
    for (int32_t link = 0; link < int32_t(network.links.size()); ++link) {
        const Crossing& crossing = network.crossings[2 * link];
        if (crossing.from && crossing.to) planner.add(link, crossing);
    }
    return std::move(planner.tiles);
}

}  // namespace navai
