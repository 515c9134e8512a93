#include "route/tighten.h"

namespace navai {
namespace {

constexpr int most_rounds = 12;
constexpr int pin_rounds = 4;

struct TightenScratch {
    Corridor rebuilt, patch, straight;
};

class Tightener {
public:
    Tightener(const FilteredGraph& graph, Spot start, Spot end, Corridor& corridor, std::vector<Corner>& corners,
              TightenScratch& scratch)
        : graph_(graph),
          surface_(graph.surface),
          start_(start),
          end_(end),
          corridor_(corridor),
          corners_(corners),
          rebuilt_(scratch.rebuilt),
          patch_(scratch.patch),
          straight_(scratch.straight) {}

    void run() {
        refresh();
        for (int round = 0; round < most_rounds && rewrite(); ++round) refresh();
        if (graph_.uniform) return;
        for (int round = 0; round < pin_rounds; ++round) move_pins(), refresh();
    }

private:
    void refresh() { find_corners(graph_.network, corridor_, start_.point, end_.point, corners_); }

    Spot before(size_t corner) const {
        return corner ? beyond(graph_.network, corridor_, corners_[corner - 1]) : start_;
    }

    int32_t polygon_before(size_t portal) const {
        if (portal == corridor_.size()) return end_.polygon;
        const int32_t index = corridor_[portal].index();
        return corridor_[portal].is_link() ? graph_.network.crossings[index].from.polygon : surface_.owner(index);
    }

    // One pass over the corners, cutting out those that can go. False if none could.
    bool rewrite() {
        rebuilt_.clear();
        size_t copied = 0;
        bool changed = false;
        for (size_t index = 0; index + 1 < corners_.size(); ++index) {
            size_t first, last;
            if (corners_[index].kind > Corner::right || !swing_round(index, first, last)) continue;
            cut_across(index, first, last);
            if (first < copied) continue;
            for (; copied < first; ++copied) extend(surface_, rebuilt_, corridor_[copied]);
            for (Portal portal : patch_) extend(surface_, rebuilt_, portal);
            copied = last, changed = true;
            ++index;  // The next corner was judged by this one, so it waits for the next pass.
        }
        if (!changed) return false;
        for (; copied < corridor_.size(); ++copied) extend(surface_, rebuilt_, corridor_[copied]);
        corridor_.swap(rebuilt_);
        return true;
    }

    // Better still than swinging round a corner is a straight line from the corner before it to the one after.
    void cut_across(size_t corner, size_t& first, size_t& last) {
        const Spot from = before(corner);
        const Corner& next = corners_[corner + 1];
        if (!walk(graph_, from, {polygon_before(next.portal), next.point}, &straight_).arrived) return;
        // Between pins all ground costs the same, and the line must not stray onto any that costs otherwise.
        for (Portal portal : straight_)
            if (graph_.cost_beyond(surface_.edges[portal.index()]) != graph_.cost_of(from.polygon)) return;
        first = corner ? corners_[corner - 1].portal + 1 : 0, last = next.portal;
        patch_.swap(straight_);
    }

    // A corner that touches no wall is only where polygons meet; this passes it on the other side.
    bool swing_round(size_t index, size_t& first, size_t& last) {
        const Corner& corner = corners_[index];
        const Vec2 from = before(index).point, to = corners_[index + 1].point;
        if (std::abs(orient(from, to, corner.point)) < 1e-3 * distance(from, to)) return false;
        const bool on_left = corner.kind == Corner::left;
        const auto touches = [&](size_t portal) {
            if (!corridor_[portal].is_plain()) return false;
            const Edge& edge = surface_.edges[corridor_[portal].index()];
            return (on_left ? edge.b : edge.a) == corner.point;
        };
        for (first = corner.portal; first > 0 && touches(first - 1);) --first;
        for (last = corner.portal + 1; last < corridor_.size() && touches(last);) ++last;
        const int32_t target = polygon_before(last);
        int32_t polygon = polygon_before(first), edge = corridor_[first].index();
        const float cost = graph_.cost_of(polygon);
        for (patch_.clear(); polygon != target;) {
            edge = on_left ? surface_.next_edge(polygon, edge) : surface_.previous_edge(polygon, edge);
            if (graph_.cost_beyond(surface_.edges[edge]) != cost || patch_.size() > 64) return false;
            patch_.push_back(Portal::through(edge));
            polygon = surface_.edges[edge].across, edge = surface_.edges[edge].twin;
        }
        return true;
    }

    // Slides each pin along its edge to where the two legs that meet at it cost least, as light refracts.
    void move_pins() {
        for (size_t index = 0; index + 1 < corners_.size(); ++index) {
            Corner& corner = corners_[index];
            if (corner.kind != Corner::pin) continue;
            const int32_t number = corridor_[corner.portal].index();
            const Edge& edge = surface_.edges[number];
            const Vec2 from = before(index).point, to = corners_[index + 1].point;
            const float cost_in = graph_.cost_of(surface_.owner(number)), cost_out = graph_.cost_beyond(edge);
            float low = 0, high = 1;
            for (int halving = 0; halving < 8; ++halving) {
                const float half = (low + high) / 2;
                const Vec2 point = lerp(edge.a, edge.b, half);
                const Vec2 gradient = unit(point - from) * cost_in + unit(point - to) * cost_out;
                (dot(gradient, edge.b - edge.a) > 0 ? high : low) = half;
            }
            corridor_[corner.portal] = Portal::pinned(number, (low + high) / 2);
            corner.point = lerp(edge.a, edge.b, corridor_[corner.portal].pin());
        }
    }

    const FilteredGraph& graph_;
    const Surface& surface_;
    const Spot start_, end_;
    Corridor& corridor_;
    std::vector<Corner>& corners_;
    Corridor &rebuilt_, &patch_, &straight_;
};

}  // namespace

void tighten(const FilteredGraph& graph, Spot start, Spot end, Corridor& corridor, std::vector<Corner>& corners) {
    thread_local TightenScratch scratch;
    Tightener(graph, start, end, corridor, corners, scratch).run();
}

}  // namespace navai
