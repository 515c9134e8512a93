// A triangle is sliced into rows, and each row into cells. Every cut is made in what the last one left, so rounding
// builds up along the way; saved tiles bake alike only for as long as it builds up in just this way.
#include "bake/solid.h"

#include <Recast.h>

#include <new>
#include <utility>

#include "support/float4.h"

namespace navai {
namespace {

constexpr int along_x = 0, up = 1, along_z = 2;

// Spans that are still being added to, as a linked list for each column.
class Heap {
public:
    Heap(size_t columns, int climb) : columns_(columns), climb_(climb) {
        nodes_.reserve(3 * columns);
        nodes_.resize(columns);
    }

    void add(int column, int16_t bottom, int16_t top, uint8_t area) {
        Node* node = &nodes_[column];
        if (!node->top) return void(*node = {bottom, top, area, 0});
        while (node->top < bottom) {
            if (!node->next) return link_after(node, {bottom, top, area, 0});
            node = &nodes_[node->next];
        }
        if (node->bottom > top) return link_after(node, std::exchange(*node, {bottom, top, area, 0}));
        const auto absorb = [&](const Node& other) {
            top = std::max(top, other.top);
            area = std::max(area, top - other.top <= climb_ ? other.area : uint8_t(0));
        };
        absorb(*node);
        while (node->next && nodes_[node->next].bottom <= top) {
            Node& above = nodes_[node->next];
            absorb(above);
            spare_ = std::exchange(node->next, std::exchange(above.next, spare_));
        }
        node->bottom = std::min(node->bottom, bottom), node->top = top, node->area = area;
    }

    Columns<Span> packed() const {
        Columns<Span> spans{std::vector<Span>(nodes_.size()), std::vector<uint32_t>(columns_ + 1)};
        uint32_t count = 0;
        for (size_t column = 0; column < columns_; spans.starts[++column] = count) {
            const Node* node = &nodes_[column];
            if (!node->top) continue;
            for (; node->next; node = &nodes_[node->next])
                spans.items[count++] = {node->bottom, node->top, nodes_[node->next].bottom, node->area};
            spans.items[count++] = {node->bottom, node->top, open_sky, node->area};
        }
        spans.items.resize(count);
        return spans;
    }

private:
    struct Node {
        int16_t bottom, top;  // A column's own node has a top of 0 while it is empty.
        uint8_t area;
        uint32_t next;  // 0 ends a list.
    };

    void link_after(Node* node, Node above) {
        if (spare_) {
            node->next = std::exchange(spare_, nodes_[spare_].next);
            nodes_[node->next] = above;
        } else {
            if (nodes_.size() == UINT32_MAX) throw std::bad_alloc();
            node->next = uint32_t(nodes_.size());
            nodes_.push_back(above);
        }
    }

    const size_t columns_;
    const int climb_;
    std::vector<Node> nodes_;  // Each column's lowest, and then the rest.
    uint32_t spare_ = 0;       // A list of those that were absorbed.
};

struct Extent {
    Float4 low, high;
};

// A convex polygon, but for rounding.
struct Slice {
    static constexpr int most_corners = 8;

    Float4 corners[2 * most_corners];
    int size;

    bool is_polygon() const { return size >= 3; }

    Extent extent() const {
        Extent all{corners[0], corners[0]};
        for (int index = 1; index < size; ++index) all = {min(all.low, corners[index]), max(all.high, corners[index])};
        return all;
    }

    // Which side a corner is on cannot be predicted, so every candidate is written, and counted only if it belongs.
    template <int axis>
    void divide(float line, Slice& near, Slice& far) const {
        int nears = 0, fars = 0;
        for (int index = 0, last = size - 1, count = size; index < count; last = index++) {
            const Float4 from = corners[last], to = corners[index];
            const float from_gap = line - corners[last][axis], to_gap = line - corners[index][axis];
            const int crosses = (from_gap >= 0) != (to_gap >= 0), touches = (to_gap == 0) & !crosses;
            near.corners[nears] = far.corners[fars] = from + (to - from) * (from_gap / (from_gap - to_gap));
            nears += crosses, fars += crosses;
            near.corners[nears] = far.corners[fars] = to;
            nears += (to_gap > 0) | touches, fars += (to_gap < 0) | touches;
        }
        near.size = std::min(nears, most_corners), far.size = std::min(fars, most_corners);
    }
};

class Rasteriser {
public:
    Rasteriser(const VoxelGrid& grid, int climb)
        : heap(size_t(grid.width) * size_t(grid.width), climb),
          width_(grid.width),
          corner_(grid.box.low.x, grid.box.low.y, grid.box.low.z, 0),
          scale_(1 / grid.cell_size, 1 / grid.cell_height, 1 / grid.cell_size, 0),
          limit_(float(width_ - 1), RC_SPAN_MAX_HEIGHT - 1, float(width_ - 1), 0) {
        for (int cell = 0; cell < width_; ++cell) {
            x_ends_.push_back(grid.box.low.x + float(cell) * grid.cell_size + grid.cell_size);
            z_ends_.push_back(grid.box.low.z + float(cell) * grid.cell_size + grid.cell_size);
        }
    }

    Heap heap;

    // The first row and column also take whatever lies before them. They are in the tile's border.
    void add(const Triangle& triangle, uint8_t area) {
        Slice halves[2], row, *rest = halves, *next = halves + 1;
        rest->size = 0;
        for (Vec3 point : {triangle.a, triangle.b, triangle.c})
            rest->corners[rest->size++] = {point.x, point.y, point.z, 0};
        const Extent whole = rest->extent();
        area_ = area;
        for (int z = int(in_cells(whole.low)[along_z]), last = int(in_cells(whole.high)[along_z]); z <= last; ++z) {
            if (whole.high[along_z] < z_ends_[z]) return add_row(z * width_, *rest);
            rest->divide<along_z>(z_ends_[z], row, *next);
            std::swap(rest, next);
            add_row(z * width_, row);
        }
    }

private:
    struct Layers {
        int16_t bottom, top;
    };

    Float4 in_cells(Float4 point) const { return min(max((point - corner_) * scale_, 0.0f), limit_); }

    Layers layers_of(const Extent& extent) const {
        const float high = in_cells(extent.high)[up];
        const int bottom = int(in_cells(extent.low)[up]), top = int(high) + (float(int(high)) < high);
        return {int16_t(bottom), int16_t(std::max(top, bottom + 1))};
    }

    void fill(int column, const Extent& extent) {
        const Layers layers = layers_of(extent);
        heap.add(column, layers.bottom, layers.top, area_);
    }

    // This uses up `row`.
    void add_row(int start, Slice& row) {
        if (!row.is_polygon()) return;
        const Extent whole = row.extent();
        const float low = whole.low[along_x], high = whole.high[along_x];
        int x = int(in_cells(whole.low)[along_x]);
        const int last = int(in_cells(whole.high)[along_x]);
        if (high < x_ends_[x]) return fill(start + x, whole);
        if (whole.low[up] == whole.high[up] && low < x_ends_[x] && (x == last || high > x_ends_[last - 1])) {
            for (const Layers layers = layers_of(whole); x <= last; ++x)
                heap.add(start + x, layers.bottom, layers.top, area_);
            return;
        }
        Slice spare, cell, *rest = &row, *next = &spare;
        while (x <= last) {
            if (high < x_ends_[x]) return rest->is_polygon() ? fill(start + x, rest->extent()) : void();
            rest->divide<along_x>(x_ends_[x], cell, *next);
            std::swap(rest, next);
            if (cell.is_polygon()) fill(start + x, cell.extent());
            if (++x + 1 < last) x = add_up_to_corner(start, x, last, *rest);
        }
    }

    // Until the next corner, each cut only slides the two ends of the last one along their sides. Returns the first
    // cell that is left to do.
    int add_up_to_corner(int start, int x, int last, Slice& rest) {
        int passed = 0, first = -1;
        float stop = infinity;
        for (int index = 0, before = rest.size - 1; index < rest.size; before = index++) {
            const float at = rest.corners[index][along_x];
            if (at >= x_ends_[x]) stop = std::min(stop, at);
            else if (++passed, rest.corners[before][along_x] < x_ends_[x]) first = before;
        }
        if (passed != 2 || first < 0 || rest.size < 3) return x;
        const auto corner = [&](int step) -> Float4& {
            return rest.corners[first + step - (first + step < rest.size ? 0 : rest.size)];
        };
        const Float4 source = corner(rest.size - 1), target = corner(2);
        Float4 inward = corner(0), outward = corner(1);
        const auto crossing = [](Float4 from, Float4 to, float line) {
            const float from_gap = line - from[along_x], to_gap = line - to[along_x];
            return from + (to - from) * (from_gap / (from_gap - to_gap));
        };
        for (; x < last && x_ends_[x] < stop; ++x) {
            const Extent before{min(inward, outward), max(inward, outward)};
            inward = crossing(source, inward, x_ends_[x]), outward = crossing(outward, target, x_ends_[x]);
            fill(start + x, {min(before.low, min(inward, outward)), max(before.high, max(inward, outward))});
        }
        corner(0) = inward, corner(1) = outward;
        return x;
    }

    const int width_;
    const Float4 corner_, scale_, limit_;
    std::vector<float> x_ends_, z_ends_;  // Where each column and each row ends.
    uint8_t area_ = 0;
};

}  // namespace

Solid rasterise(const VoxelGrid& grid, const std::vector<Triangle>& triangles, const std::vector<uint8_t>& areas,
                int climb, const std::atomic<bool>& cancelled) {
    Rasteriser rasteriser(grid, climb);
    for (size_t index = 0; index < triangles.size() && !cancelled; ++index)
        rasteriser.add(triangles[index], areas[index]);
    return {grid, rasteriser.heap.packed()};
}

}  // namespace navai
