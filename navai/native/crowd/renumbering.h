// From the numbers of a graph to those of the one that an edit has made of it.
#pragma once

#include "mesh/filtered_graph.h"
#include "mesh/portal.h"

namespace navai {

class Renumbering {
public:
    Renumbering(const FilteredGraph& old_graph, const FilteredGraph& new_graph);

    size_t changed_tiles = 0;

    // -1 if its tile has changed or gone.
    int32_t polygon(int32_t index) const {
        const int32_t tile = old_.polygons[index].tile;
        return tiles_[tile] < 0 ? -1 : index - old_.starts[tile].polygon + new_.starts[tiles_[tile]].polygon;
    }

    // True for most polygons that are open and keep their numbers, without the wait for them to be read from memory.
    bool surely_stays(int32_t polygon) const { return polygon >= 0 && !polygons_in_doubt_[polygon >> block_bits]; }

    // -1 if it has gone or shut.
    int32_t portal(Portal old_portal) const;

    // The first of these that may have gone, shut or changed its number, or else `last`.
    const Portal* first_in_doubt(const Portal* first, const Portal* last) const;

private:
    static constexpr int block_bits = 4;

    void match_tiles();
    void match_crossings(const Network& old_network);
    void find_doubts();

    const FilteredGraph& graph_;
    const Surface &old_, &new_;
    std::vector<int32_t> crossings_;
    std::vector<int32_t> tiles_;                               // The new number of each old tile that is unchanged.
    std::vector<uint8_t> edges_in_doubt_, polygons_in_doubt_;  // By block of old numbers.
};

}  // namespace navai
