#include "crowd/renumbering.h"

#include <unordered_map>

namespace navai {
namespace {

// Judged by content, so that it makes no difference whether a tile was baked again to the same result.
bool same_polygons(const Tile& a, const Tile& b) {
    const auto alike = [](const TilePolygon& p, const TilePolygon& q) {
        return p.corner_count == q.corner_count && p.height == q.height && p.area == q.area && p.doors == q.doors;
    };
    return &a == &b || (a.vertices == b.vertices && a.corners == b.corners &&
                        std::equal(a.polygons.begin(), a.polygons.end(), b.polygons.begin(), b.polygons.end(), alike));
}

}  // namespace

Renumbering::Renumbering(const FilteredGraph& old_graph, const FilteredGraph& new_graph)
    : graph_(new_graph), old_(old_graph.surface), new_(new_graph.surface) {
    match_tiles();
    match_crossings(old_graph.network);
    find_doubts();
}

void Renumbering::match_tiles() {
    const auto place = [](const TilePointer& each) { return std::pair(each->z, each->x); };
    tiles_.reserve(old_.tiles.size());
    size_t match = 0;  // Both lists are in order of z, then x.
    for (const TilePointer& tile : old_.tiles) {
        bool kept = match < new_.tiles.size() && new_.tiles[match] == tile;
        if (!kept) {
            while (match < new_.tiles.size() && place(new_.tiles[match]) < place(tile)) ++match;
            kept = match < new_.tiles.size() && place(new_.tiles[match]) == place(tile) &&
                   same_polygons(*tile, *new_.tiles[match]);
        }
        tiles_.push_back(kept ? int32_t(match++) : -1);
        changed_tiles += !kept;
    }
}

void Renumbering::match_crossings(const Network& old_network) {
    const Network& new_network = graph_.network;
    crossings_.assign(old_network.crossings.size(), -1);
    const auto stays = [&](const Place& before, const Place& after) {
        if (!before || !after) return false;
        const int32_t kept = polygon(before.polygon);
        return kept >= 0 ? kept == after.polygon : distance(before.point, after.point) < new_.layout.agent_radius;
    };
    std::unordered_map<int32_t, int32_t> links;
    for (size_t index = 0; index < new_network.links.size(); ++index)
        links[new_network.links[index].id] = int32_t(index);
    for (size_t index = 0; index < crossings_.size(); ++index) {
        const auto found = links.find(old_network.links[index / 2].id);
        if (found == links.end()) continue;
        const int32_t crossing = 2 * found->second + int32_t(index % 2);
        const Crossing &before = old_network.crossings[index], &after = new_network.crossings[crossing];
        if (stays(before.from, after.from) && stays(before.to, after.to)) crossings_[index] = crossing;
    }
}

// A tile's edges are as they were if it and its neighbours are, they start at the same number, and all that is open.
void Renumbering::find_doubts() {
    std::vector<uint8_t> barred(new_.tiles.size());
    if (std::count(graph_.zone_costs.begin() + 1, graph_.zone_costs.end(), infinity))
        for (size_t tile = 0; tile < barred.size(); ++tile)
            for (int32_t zone : new_.tile_patches[tile].zones) barred[tile] |= graph_.zone_costs[zone] == infinity;
    const auto doubt = [](std::vector<uint8_t>& blocks, int32_t first, int32_t count) {
        if (count)
            std::fill(blocks.begin() + (first >> block_bits), blocks.begin() + ((first + count - 1) >> block_bits) + 1,
                      1);
    };
    polygons_in_doubt_.resize((old_.polygons.size() >> block_bits) + 1);
    edges_in_doubt_.resize((std::max(old_.edges.size(), crossings_.size()) >> block_bits) + 1);
    for (size_t tile = 0; tile < tiles_.size(); ++tile) {
        const TileStart& before = old_.starts[tile];
        const int32_t now = tiles_[tile];
        bool same = now >= 0 && !barred[now] && new_.starts[now].edge == before.edge &&
                    new_.starts[now].edge_count == before.edge_count;
        for (size_t border = 0; same && border < 4; ++border) {
            const int32_t was = before.neighbours[border], is = new_.starts[now].neighbours[border];
            same = was < 0 ? is < 0 : is >= 0 && tiles_[was] == is && !barred[is];
        }
        if (!same) doubt(edges_in_doubt_, before.edge, before.edge_count);
        if (!same || new_.starts[now].polygon != before.polygon)
            doubt(polygons_in_doubt_, before.polygon, before.polygon_count);
    }
}

int32_t Renumbering::portal(Portal old_portal) const {
    const int32_t index = old_portal.index();
    if (old_portal.is_link())
        return crossings_[index] >= 0 && graph_.crossing_costs[crossings_[index]] < infinity ? crossings_[index] : -1;
    if (&old_ == &new_) return graph_.open(new_.edges[index]) ? index : -1;
    const int32_t from = polygon(old_.owner(index)), to = polygon(old_.edges[index].across);
    if (from < 0 || to < 0 || !graph_.open(to)) return -1;
    for (int32_t edge = new_.polygons[from].first_edge; edge < new_.polygons[from].last_edge; ++edge)
        if (new_.edges[edge].across == to && new_.edges[edge].a == old_.edges[index].a) return edge;
    return -1;
}

const Portal* Renumbering::first_in_doubt(const Portal* first, const Portal* last) const {
    const uint8_t* blocks = edges_in_doubt_.data();
    if (crossings_.empty())
        for (; last - first >= 8; first += 8) {
            uint8_t any = 0;
            for (int index = 0; index < 8; ++index) any |= blocks[first[index].index() >> block_bits];
            if (any) break;
        }
    while (first != last && !blocks[first->index() >> block_bits] && !first->is_link()) ++first;
    return first;
}

}  // namespace navai
