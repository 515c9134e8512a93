// A tree over boxes, for finding the nearest item or those that pass a test.
#pragma once

#include <numeric>
#include <vector>

#include "support/geometry.h"

namespace navai {

class BoxTree {
public:
    BoxTree() = default;

    explicit BoxTree(const std::vector<Box>& boxes) {
        if (boxes.empty()) return;
        std::vector<Item> items(boxes.size());
        for (size_t i = 0; i < boxes.size(); ++i) items[i] = {boxes[i].centre(), int32_t(i)};
        nodes_.reserve(2 * boxes.size());
        nodes_.emplace_back();
        split(0, boxes, items.data(), items.data() + items.size());
    }

    Box bounds() const { return nodes_.empty() ? Box{} : nodes_[0].box; }

    // Visits items, likeliest first, while `bound(box)` is under `best`, which `visit(item)` may lower.
    template <class Bound, class Visit>
    void search(const float& best, Bound bound, Visit visit) const {
        if (nodes_.empty()) return;
        struct Waiting {
            int32_t node;
            float bound;
        } stack[64];
        int size = 0;
        stack[size++] = {0, bound(nodes_[0].box)};
        while (size) {
            const Waiting next = stack[--size];
            if (!(next.bound < best)) continue;
            const int32_t child = nodes_[next.node].child;
            if (child < 0) {
                visit(~child);
                continue;
            }
            const Waiting first{child, bound(nodes_[child].box)}, second{child + 1, bound(nodes_[child + 1].box)};
            const bool in_order = first.bound <= second.bound;
            stack[size++] = in_order ? second : first;
            stack[size++] = in_order ? first : second;
        }
    }

    template <class Visit>
    void overlapping(const Box& window, Visit visit) const {
        search(1.0f, [&](const Box& box) { return box.overlaps(window) ? 0.0f : 1.0f; }, visit);
    }

private:
    struct Node {
        Box box;
        int32_t child = 0;  // The first of two, or ~item.
    };
    struct Item {
        Vec3 centre;
        int32_t index;
    };

    void split(size_t node, const std::vector<Box>& boxes, Item* first, Item* last) {
        if (last - first == 1) {
            nodes_[node] = {boxes[first->index], ~first->index};
            return;
        }
        Box centres;
        for (const Item* item = first; item != last; ++item) centres.add(item->centre);
        const int axis = centres.longest_axis();
        Item* half = first + (last - first) / 2;
        // With ties broken, the halves are the same whichever library finds them.
        std::nth_element(first, half, last, [&](const Item& a, const Item& b) {
            const float own = a.centre[axis], other = b.centre[axis];
            return (own < other) | ((own == other) & (a.index < b.index));
        });
        const size_t child = nodes_.size();
        nodes_.resize(child + 2);
        split(child, boxes, first, half);
        split(child + 1, boxes, half, last);
        nodes_[node] = {nodes_[child].box, int32_t(child)};
        nodes_[node].box.add(nodes_[child + 1].box);
    }

    std::vector<Node> nodes_;
};

}  // namespace navai
