#include "level/geometry_tree.h"

#include <stdexcept>

namespace navai {
namespace {

constexpr int leaf_size = 4;
constexpr int bin_count = 12;
constexpr int balanced_from_depth = 24;  // Below here runs are halved, which bounds the traversal stack.
constexpr int stack_size = 192;
constexpr int32_t nothing = INT32_MIN;
constexpr float seam_overlap = 2e-6f;  // Triangles overlap by this share, so no ray slips between two.
constexpr float sliver_sine = 1e-3f;   // With sides nearer to parallel than this, rounding swamps a hit's distance.

// A box whose three axes are worked on at once, which is most of building a tree.
struct PackedBox {
    Float4 low = infinity, high = -infinity;

    void add(const PackedBox& box) { low = min(low, box.low), high = max(high, box.high); }
    Float4 centre() const { return (low + high) * 0.5f; }
    float half_area() const {
        const Float4 size = high - low;
        return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
    }
};

Float4 packed(Vec3 point) { return {point.x, point.y, point.z, 0}; }

Box bounds_of(const Triangle& triangle) {
    return {lower(lower(triangle.a, triangle.b), triangle.c), upper(upper(triangle.a, triangle.b), triangle.c)};
}

// Partitions items of which it is known that `middle - first` go first. Which those are cannot be predicted, so the
// strays on each side are listed without a branch, and then swapped.
template <class Item, class GoesFirst>
Item* partition_at(Item* first, Item* middle, Item* last, GoesFirst goes_first) {
    constexpr int batch = 64;
    while (first != middle) {
        Item *early[batch], *late[batch];
        int count = 0;
        for (; first != middle && count < batch; ++first) early[count] = first, count += 1 - goes_first(*first);
        for (int found = 0; found < count;) late[found] = --last, found += goes_first(*last);
        for (int pair = 0; pair < count; ++pair) std::swap(*early[pair], *late[pair]);
    }
    return middle;
}

float safe_inverse(float value) { return 1 / (std::abs(value) > 1e-20f ? value : 1e-20f); }

// The distance to a sliver's plane, in double precision. NaN if that is behind the ray or outside the sliver's box.
float sliver_distance(const Triangle& shape, Vec3 from, Vec3 direction) {
    using Exact = std::array<double, 3>;
    const auto between = [](Vec3 a, Vec3 b) { return Exact{double(b.x) - a.x, double(b.y) - a.y, double(b.z) - a.z}; };
    const auto triple = [](Exact a, Exact b, Exact c) {
        return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]);
    };
    const Exact a = between(shape.a, shape.b), b = between(shape.a, shape.c);
    const Exact s = between(shape.a, from), along = between({}, direction);
    const double t = triple(b, s, a) / triple(a, along, b);
    if (!(t >= 0 && t < 1e30)) return NAN;
    const Vec3 point = from + direction * float(t);
    const Box box = bounds_of(shape);
    const float margin = 2e-4f + 1e-6f * (length(from) + length(point));
    for (int axis = 0; axis < 3; ++axis)
        if (point[axis] < box.low[axis] - margin || point[axis] > box.high[axis] + margin) return NAN;
    return float(t);
}

}  // namespace

struct GeometryTree::Item {
    PackedBox box;
    int32_t triangle;
};

struct GeometryTree::Run {
    Item *first = nullptr, *last = nullptr;
    PackedBox box, centres;

    Run() = default;
    Run(Item* begin, Item* end) : first(begin), last(end) {
        for (const Item* item = first; item != last; ++item)
            box.add(item->box), centres.add({item->box.centre(), item->box.centre()});
    }
    ptrdiff_t size() const { return last - first; }

    // Reorders the run into two parts, by the surface area heuristic, and returns where the second starts.
    Item* divide(bool balanced) const {
        const Float4 extent = centres.high - centres.low;
        const int bins = int(std::min<ptrdiff_t>(size() / 2 + 2, bin_count));
        const Float4 scale = Float4(float(bins) * 0.9999f) / max(extent, 1e-6f);
        const auto bins_of = [&](const Item& item) { return (item.box.centre() - centres.low) * scale; };
        const auto cost_of = [](const PackedBox& side, int count) {
            return side.half_area() * float((count + leaf_size - 1) / leaf_size);
        };
        PackedBox boxes[3][bin_count];
        int counts[3][bin_count] = {};
        for (const Item* item = first; item != last && !balanced; ++item) {
            const Float4 bin = bins_of(*item);
            for (int axis = 0; axis < 3; ++axis)
                boxes[axis][int(bin[axis])].add(item->box), ++counts[axis][int(bin[axis])];
        }
        int best_axis = int(std::max_element(extent.lanes, extent.lanes + 3) - extent.lanes), best_bin = 0,
            best_count = 0;
        float least = infinity;
        for (int axis = 0; axis < 3 && !balanced; ++axis) {
            if (extent[axis] < 1e-6f) continue;
            PackedBox side;
            int count = 0;
            float cost_above[bin_count] = {};
            for (int bin = bins - 1; bin > 0; --bin)
                side.add(boxes[axis][bin]), cost_above[bin] = cost_of(side, count += counts[axis][bin]);
            side = {}, count = 0;
            for (int bin = 1; bin < bins; ++bin) {
                side.add(boxes[axis][bin - 1]);
                const float cost = cost_of(side, count += counts[axis][bin - 1]) + cost_above[bin];
                if (cost < least) least = cost, best_axis = axis, best_bin = bin, best_count = count;
            }
        }
        if (best_bin)
            return partition_at(first, first + best_count, last, [&](const Item& item) {
                return ~at_most(float(best_bin), bins_of(item)) >> best_axis & 1;
            });
        // The order decides which of two equal hits is reported, so none of it is left to the library.
        std::sort(first, last, [&](const Item& a, const Item& b) {
            return std::pair(a.box.centre()[best_axis], a.triangle) < std::pair(b.box.centre()[best_axis], b.triangle);
        });
        return first + size() / 2;
    }
};

GeometryTree::GeometryTree(Origin level_origin, std::vector<Vec3> vertices,
                           std::vector<std::array<int32_t, 3>> triangles, const std::vector<uint8_t>& blocks)
    : origin(level_origin), vertices_(std::move(vertices)), triangles_(std::move(triangles)) {
    if (blocks.size() != triangles_.size()) throw std::invalid_argument("each triangle needs its blocking flags");
    std::vector<Item> items;
    items.reserve(triangles_.size());
    for (size_t index = 0; index < triangles_.size(); ++index) {
        for (int32_t corner : triangles_[index])
            if (size_t(corner) >= vertices_.size()) throw std::invalid_argument("a triangle names a missing vertex");
        const Box box = bounds_of(triangle(int32_t(index)));
        if (blocks[index]) items.push_back({{packed(box.low), packed(box.high)}, int32_t(index)});
    }
    leaves_.reserve(items.size() / 3), nodes_.reserve(items.size() / 7);
    root_ = build(Run(items.data(), items.data() + items.size()), 0, blocks);
}

int32_t GeometryTree::add_leaf(Run run, const std::vector<uint8_t>& blocks) {
    Leaf leaf{};
    for (int lane = 0; lane < run.size(); ++lane) {
        const int32_t index = run.first[lane].triangle;
        const Triangle shape = triangle(index);
        for (int axis = 0; axis < 3; ++axis) {
            leaf.corner[axis][lane] = shape.a[axis];
            leaf.first_side[axis][lane] = (shape.b - shape.a)[axis];
            leaf.second_side[axis][lane] = (shape.c - shape.a)[axis];
        }
        leaf.triangles[lane] = index, leaf.blocks[lane] = blocks[index];
        const float sides = length(shape.b - shape.a) * length(shape.c - shape.a);
        if (length(shape.normal()) < sliver_sine * sides) leaf.slivers |= uint8_t(1 << lane);
    }
    leaves_.push_back(leaf);
    return ~int32_t(leaves_.size() - 1);
}

int32_t GeometryTree::build(Run run, int depth, const std::vector<uint8_t>& blocks) {
    if (run.size() <= leaf_size) return add_leaf(run, blocks);
    Run parts[4] = {run};
    int count = 1;
    // A few triangles as large as the whole, such as a ground plane, would swell every box that they were put in.
    const float whole = run.box.half_area();
    const auto is_small = [&](const Item& item) { return item.box.half_area() < whole / 3; };
    Item* large = run.first + std::count_if(run.first, run.last, is_small);
    if (large != run.last && 4 * (run.last - large) < run.size() && depth < balanced_from_depth) {
        partition_at(run.first, large, run.last, is_small);
        parts[0] = Run(run.first, large), parts[count++] = Run(large, run.last);
    }
    for (; count < 4; ++count) {
        Run* largest = nullptr;
        for (Run* part = parts; part != parts + count; ++part)
            if (part->size() > leaf_size && (!largest || part->box.half_area() > largest->box.half_area()))
                largest = part;
        if (!largest) break;
        Item* half = largest->divide(depth >= balanced_from_depth);
        parts[count] = Run(half, largest->last);
        *largest = Run(largest->first, half);
    }
    const size_t index = nodes_.size();
    nodes_.emplace_back();
    Node node{};
    for (int lane = 0; lane < 4; ++lane) {
        const PackedBox& box = parts[lane].box;  // Unused lanes stay empty, and are never hit.
        for (int axis = 0; axis < 3; ++axis)
            node.planes[axis][lane] = box.low[axis] - 2e-4f, node.planes[axis + 3][lane] = box.high[axis] + 2e-4f;
        if (lane < count) node.children[lane] = build(parts[lane], depth + 1, blocks);
    }
    nodes_[index] = node;
    return int32_t(index);
}

// `on_hit(hit)` may shorten `reach`, and returns false to end the trace.
template <class OnHit>
void GeometryTree::trace(Vec3 from, Vec3 direction, float& reach, uint8_t kinds, OnHit on_hit) const {
    const Float4 start[3] = {from.x, from.y, from.z}, along[3] = {direction.x, direction.y, direction.z};
    const Float4 inverse[3] = {safe_inverse(direction.x), safe_inverse(direction.y), safe_inverse(direction.z)};
    int near[3], far[3];
    for (int axis = 0; axis < 3; ++axis) {
        near[axis] = inverse[axis][0] > 0 ? axis : axis + 3;
        far[axis] = inverse[axis][0] > 0 ? axis + 3 : axis;
    }
    struct Waiting {
        int32_t node;
        float entry;
    } stack[stack_size];
    int size = 0;
    stack[size++] = {root_, 0};
    while (size) {
        if (stack[--size].entry > reach) continue;
        int32_t next = stack[size].node;
        while (next >= 0) {
            const Node& node = nodes_[next];
            Float4 entry = 0.0f, exit = reach;
            for (int axis = 0; axis < 3; ++axis) {
                entry = max(entry, (node.planes[near[axis]] - start[axis]) * inverse[axis]);
                exit = min(exit, (node.planes[far[axis]] - start[axis]) * inverse[axis]);
            }
            int lanes = at_most(entry, exit * 1.000001f);
            next = lanes ? node.children[first_lane(lanes)] : nothing;
            const int others = lanes & (lanes - 1);
            if (!others) continue;
            if (!(others & (others - 1))) {  // Two children, the usual case, are ordered without a branch.
                const int one = first_lane(lanes), other = first_lane(others);
                const int nearer = one ^ ((one ^ other) & -int(entry[other] < entry[one])),
                          further = one ^ other ^ nearer;
                stack[size++] = {node.children[further], entry[further]}, next = node.children[nearer];
                continue;
            }
            for (const int base = size; lanes; lanes &= lanes - 1) {
                const int lane = first_lane(lanes);
                int slot = size++;
                for (; slot > base && stack[slot - 1].entry < entry[lane]; --slot) stack[slot] = stack[slot - 1];
                stack[slot] = {node.children[lane], entry[lane]};
            }
            next = stack[--size].node;
        }
        if (next == nothing) continue;
        // Möller and Trumbore's test on four triangles. A degenerate one gives NaN, which fails every comparison.
        const Leaf& leaf = leaves_[~next];
        const Float4 *a = leaf.first_side, *b = leaf.second_side;
        const Float4 s[3] = {start[0] - leaf.corner[0], start[1] - leaf.corner[1], start[2] - leaf.corner[2]};
        const Float4 p[3] = {along[1] * b[2] - along[2] * b[1], along[2] * b[0] - along[0] * b[2],
                             along[0] * b[1] - along[1] * b[0]};
        const Float4 q[3] = {s[1] * a[2] - s[2] * a[1], s[2] * a[0] - s[0] * a[2], s[0] * a[1] - s[1] * a[0]};
        const Float4 scale = Float4(1.0f) / (a[0] * p[0] + a[1] * p[1] + a[2] * p[2]);
        const Float4 u = (s[0] * p[0] + s[1] * p[1] + s[2] * p[2]) * scale;
        const Float4 v = (along[0] * q[0] + along[1] * q[1] + along[2] * q[2]) * scale;
        const Float4 t = (b[0] * q[0] + b[1] * q[1] + b[2] * q[2]) * scale;
        int lanes =
            at_most(-seam_overlap, u) & at_most(-seam_overlap, v) & at_most(u + v, 1 + seam_overlap) & at_most(0.0f, t);
        for (; lanes; lanes &= lanes - 1) {
            const int lane = first_lane(lanes);
            const int32_t index = leaf.triangles[lane];
            const float found = leaf.slivers >> lane & 1 ? sliver_distance(triangle(index), from, direction) : t[lane];
            if (found <= reach && (leaf.blocks[lane] & kinds) && !on_hit(RayHit{found, index})) return;
        }
    }
}

RayHit GeometryTree::first_hit(Vec3 from, Vec3 direction, float reach, uint8_t kinds) const {
    RayHit first;
    trace(from, direction, reach, kinds, [&](RayHit hit) { return first = hit, reach = hit.distance, true; });
    return first;
}

bool GeometryTree::any_hit(Vec3 from, Vec3 direction, float reach, uint8_t kinds) const {
    bool found = false;
    trace(from, direction, reach, kinds, [&](RayHit) { return found = true, false; });
    return found;
}

void GeometryTree::all_hits(Vec3 from, Vec3 direction, float reach, uint8_t kinds, std::vector<RayHit>& hits) const {
    hits.clear();
    trace(from, direction, reach, kinds, [&](RayHit hit) { return hits.push_back(hit), true; });
    std::sort(hits.begin(), hits.end(), [](RayHit a, RayHit b) {
        return a.distance < b.distance || (a.distance == b.distance && a.triangle < b.triangle);
    });
}

RayHit GeometryTree::ground_under(Vec3 point, float reach) const {
    RayHit ground;
    float depth = 2 * reach;
    trace(point + Vec3{0, reach, 0}, {0, -1, 0}, depth, blocks_bodies, [&](RayHit hit) {
        const bool loses_tie = hit.distance == ground.distance && hit.triangle > ground.triangle;
        if (!loses_tie && triangle(hit.triangle).normal().y > 0) ground = hit, depth = hit.distance;
        return true;
    });
    ground.distance -= reach;
    return ground;
}

void GeometryTree::overlapping(const Box& window, uint8_t kinds, std::vector<int32_t>& found) const {
    found.clear();
    int32_t stack[stack_size];
    int size = 0;
    stack[size++] = root_;
    while (size) {
        const int32_t next = stack[--size];
        if (next < 0) {
            const Leaf& leaf = leaves_[~next];
            int possible = 15, certain = 15;  // A leaf's sides are rounded, so near misses need the true corners.
            for (int axis = 0; axis < 3; ++axis) {
                const Float4 &a = leaf.first_side[axis], &b = leaf.second_side[axis];
                const Float4 low = leaf.corner[axis] + min(min(a, b), 0.0f);
                const Float4 high = leaf.corner[axis] + max(max(a, b), 0.0f);
                const Float4 gap = max(low - window.high[axis], Float4(window.low[axis]) - high);
                const Float4 doubt = max(high, Float4(0.0f) - low) * 1e-6f;
                possible &= at_most(gap, doubt), certain &= at_most(gap + doubt, 0.0f);
            }
            for (; possible; possible &= possible - 1) {
                const int lane = first_lane(possible);
                if ((leaf.blocks[lane] & kinds) &&
                    (certain >> lane & 1 || bounds_of(triangle(leaf.triangles[lane])).overlaps(window)))
                    found.push_back(leaf.triangles[lane]);
            }
            continue;
        }
        const Node& node = nodes_[next];
        int lanes = at_most(node.planes[0], node.planes[3]);
        for (int axis = 0; axis < 3; ++axis)
            lanes &= at_most(node.planes[axis], window.high[axis]) & at_most(window.low[axis], node.planes[axis + 3]);
        for (; lanes; lanes &= lanes - 1) stack[size++] = node.children[first_lane(lanes)];
    }
}

}  // namespace navai
