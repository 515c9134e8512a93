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

    Solid packed(const VoxelGrid& grid) const {
        Solid solid{grid, std::vector<Span>(nodes_.size()), std::vector<uint32_t>(columns_ + 1),
                    std::vector<int>(columns_)};
        uint32_t count = 0, filled = 0;
        for (size_t column = 0; column < columns_; solid.starts[++column] = count) {
            const Node* node = &nodes_[column];
            if (!node->top) continue;
            for (; node->next; node = &nodes_[node->next])
                solid.spans[count++] = {node->bottom, node->top, nodes_[node->next].bottom, node->area};
            solid.spans[count++] = {node->bottom, node->top, open_sky, node->area};
            solid.filled[filled++] = int(column);
        }
        solid.spans.resize(count), solid.filled.resize(filled);
        return solid;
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

// From 0 to `most`, without a branch. NaN gives 0.
float limited(float value, float most) {
    const float positive = value > 0 ? value : 0;
    return positive < most ? positive : most;
}

float least(const Float4& a) { return std::min(std::min(a[0], a[1]), std::min(a[2], a[3])); }

// Four sides of a row. One that has been cut away altogether lies at an infinite x.
struct Sides {
    Float4 from_x, from_y, to_x, to_y;

    // Takes away what lies before `line`, and adds its heights to `heights`. False if a corner is on the line.
    bool cut(Float4 line, Extent& heights) {
        const Float4 from_gap = line - from_x, to_gap = line - to_x;
        if (at_most(from_gap, 0.0f) & at_most(0.0f, from_gap)) return false;
        const Float4 share = from_gap / (from_gap - to_gap);
        const Float4 x = from_x + (to_x - from_x) * share, y = from_y + (to_y - from_y) * share;
        const Float4 first = select(from_gap, from_y, y), second = select(to_gap, to_y, y);
        const Float4 reached = max(from_gap, to_gap), resumed = select(min(from_gap, to_gap), infinity, x);
        heights = {min(heights.low, select(reached, min(first, second), infinity)),
                   max(heights.high, select(reached, max(first, second), -infinity))};
        from_x = select(from_gap, resumed, from_x), from_y = select(from_gap, y, from_y);
        to_x = select(to_gap, resumed, to_x), to_y = select(to_gap, y, to_y);
        return true;
    }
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

    // Repeats the first corner after the last, so that sides can be taken four at a time.
    void close() { std::fill_n(corners + size, 4, corners[0]); }

    Sides sides_from(int first) const {
        const auto lanes = [](const Float4* four, int axis) {
            return Float4(four[0][axis], four[1][axis], four[2][axis], four[3][axis]);
        };
        const Float4 *from = corners + first, *to = from + 1;
        return {lanes(from, along_x), lanes(from, up), lanes(to, along_x), lanes(to, up)};
    }

    // Which side a corner is on cannot be predicted, so every candidate is written, and counted only if it belongs.
    template <int axis>
    void divide(float line, Slice& before, Slice& after) const {
        int befores = 0, afters = 0;
        for (int index = 0, last = size - 1, count = size; index < count; last = index++) {
            const Float4 &from = corners[last], &to = corners[index];
            const float from_gap = line - from[axis], to_gap = line - to[axis];
            const int crosses = (from_gap >= 0) != (to_gap >= 0), touches = (to_gap == 0) & !crosses;
            const Float4 crossing = from + (to - from) * (from_gap / (from_gap - to_gap));
            before.corners[befores] = crossing, after.corners[afters] = crossing;
            befores += crosses, afters += crosses;
            before.corners[befores] = to, after.corners[afters] = to;
            befores += (to_gap > 0) | touches, afters += (to_gap < 0) | touches;
        }
        before.size = std::min(befores, most_corners), after.size = std::min(afters, most_corners);
    }
};

class Rasteriser {
public:
    Rasteriser(const VoxelGrid& grid, Heap& heap)
        : heap_(heap),
          width_(grid.width),
          corner_(grid.box.low),
          scale_{1 / grid.cell_size, 1 / grid.cell_height, 1 / grid.cell_size} {
        for (int cell = 0; cell < width_; ++cell) {
            x_ends_.push_back(corner_.x + float(cell) * grid.cell_size + grid.cell_size);
            z_ends_.push_back(corner_.z + float(cell) * grid.cell_size + grid.cell_size);
        }
    }

    // The first row and column also take whatever lies before them. They are in the tile's border.
    void add(const Triangle& triangle, uint8_t area) {
        Slice halves[2], row, *rest = halves, *next = halves + 1;
        rest->size = 0;
        for (Vec3 point : {triangle.a, triangle.b, triangle.c})
            rest->corners[rest->size++] = {point.x, point.y, point.z, 0};
        const auto [low, high] = std::minmax({triangle.a.z, triangle.b.z, triangle.c.z});
        area_ = area;
        for (int z = cell_of(low, along_z), last = cell_of(high, along_z); z <= last; ++z, std::swap(rest, next)) {
            if (high < z_ends_[z]) return add_row(z * width_, *rest);
            rest->divide<along_z>(z_ends_[z], row, *next);
            add_row(z * width_, row);
        }
    }

private:
    int cell_of(float value, int axis) const {
        return int(limited((value - corner_[axis]) * scale_[axis], float(width_ - 1)));
    }

    void fill(int first, int last, float low, float high) {
        const auto in_layers = [&](float y) { return limited((y - corner_.y) * scale_.y, RC_SPAN_MAX_HEIGHT - 1); };
        const float layers = in_layers(high);
        const int bottom = int(in_layers(low)), top = std::max(int(layers) + (float(int(layers)) < layers), bottom + 1);
        for (int column = first; column <= last; ++column) heap_.add(column, int16_t(bottom), int16_t(top), area_);
    }

    void add_row(int start, Slice& row) {
        if (!row.is_polygon()) return;
        row.close();
        if (!(row.size <= 4 ? sweep<1>(start, row) : sweep<2>(start, row))) add_cell_by_cell(start, row);
    }

    // Each cut shortens the sides that it crosses, and no side needs another, so they go through it four at a time.
    // False if a corner lies exactly on a cut. Filling the same cells again does no harm.
    template <int groups>
    bool sweep(int start, const Slice& row) {
        Sides sides[groups];
        for (int group = 0; group < groups; ++group) sides[group] = row.sides_from(4 * group);
        const Sides &some = sides[0], &others = sides[groups - 1];
        const float left = least(min(some.from_x, others.from_x)), right = greatest(max(some.from_x, others.from_x));
        const float lowest = least(min(some.from_y, others.from_y)),
                    highest = greatest(max(some.from_y, others.from_y));
        const int first = cell_of(left, along_x), last = cell_of(right, along_x);
        const bool is_level = lowest == highest;
        if (first == last ? right < x_ends_[last] : is_level && left < x_ends_[first] && right > x_ends_[last - 1])
            return fill(start + first, start + last, lowest, highest), true;
        for (int x = first; x <= last; ++x) {
            Extent heights{infinity, -infinity};
            for (Sides& four : sides)
                if (!four.cut(x_ends_[x], heights)) return false;
            if (const float low = least(heights.low); low < infinity)
                fill(start + x, start + x, low, greatest(heights.high));
        }
        return true;
    }

    // This uses up `row`.
    void add_cell_by_cell(int start, Slice& row) {
        const Extent whole = row.extent();
        Slice spare, cell, *rest = &row, *next = &spare;
        for (int x = cell_of(whole.low[along_x], along_x); x <= cell_of(whole.high[along_x], along_x); ++x) {
            rest->divide<along_x>(x_ends_[x], cell, *next);
            std::swap(rest, next);
            if (cell.is_polygon()) fill(start + x, start + x, cell.extent().low[up], cell.extent().high[up]);
        }
    }

    Heap& heap_;
    const int width_;
    const Vec3 corner_, scale_;
    std::vector<float> x_ends_, z_ends_;  // Where each column and each row ends.
    uint8_t area_ = 0;
};

}  // namespace

Solid rasterise(const VoxelGrid& grid, const std::vector<Triangle>& triangles, const std::vector<uint8_t>& areas,
                int climb, const std::atomic<bool>& cancelled) {
    Heap heap(size_t(grid.width) * size_t(grid.width), climb);
    Rasteriser rasteriser(grid, heap);
    for (size_t index = 0; index < triangles.size() && !cancelled; ++index)
        rasteriser.add(triangles[index], areas[index]);
    return heap.packed(grid);
}

}  // namespace navai
