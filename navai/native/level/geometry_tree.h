// A level's triangles in a four-way bounding volume hierarchy, for rays and box queries.
#pragma once

#include <array>
#include <vector>

#include "support/float4.h"
#include "support/geometry.h"

namespace navai {

// What a triangle stops. A query names the kinds that it cares about.
enum Blocks : uint8_t { blocks_bodies = 1, blocks_sight = 2, blocks_rays = 4 };

struct RayHit {
    float distance = infinity;  // In lengths of the ray's direction.
    int32_t triangle = -1;
};

class GeometryTree {
public:
    GeometryTree(Origin origin, std::vector<Vec3> vertices, std::vector<std::array<int32_t, 3>> triangles,
                 const std::vector<uint8_t>& blocks);

    const Origin origin;

    size_t size() const { return triangles_.size(); }
    Triangle triangle(int32_t index) const {
        const auto& corners = triangles_[index];
        return {vertices_[corners[0]], vertices_[corners[1]], vertices_[corners[2]]};
    }

    // Triangles are hit from either side.
    RayHit first_hit(Vec3 from, Vec3 direction, float reach, uint8_t kinds) const;
    bool any_hit(Vec3 from, Vec3 direction, float reach, uint8_t kinds) const;
    void all_hits(Vec3 from, Vec3 direction, float reach, uint8_t kinds, std::vector<RayHit>& hits) const;

    // The highest upward face under `point`, within `reach` of its height either way. Here and in `all_hits`, ties go
    // to the earlier triangle, so that a tile bakes alike from the whole level and from a part of it.
    RayHit ground_under(Vec3 point, float reach) const;

    // The triangles whose boxes meet `window`, in no set order.
    void overlapping(const Box& window, uint8_t kinds, std::vector<int32_t>& found) const;

private:
    struct Node {
        Float4 planes[6];     // The children's low x, y, z, then high x, y, z.
        int32_t children[4];  // A node, or ~leaf.
    };
    struct Leaf {
        Float4 corner[3], first_side[3], second_side[3];
        int32_t triangles[4];
        uint8_t blocks[4];
        uint8_t slivers;  // A bit for each lane.
    };
    struct Item;
    struct Run;

    int32_t build(Run run, int depth, const std::vector<uint8_t>& blocks);
    int32_t add_leaf(Run run, const std::vector<uint8_t>& blocks);
    template <class OnHit>
    void trace(Vec3 from, Vec3 direction, float& reach, uint8_t kinds, OnHit on_hit) const;

    std::vector<Vec3> vertices_;
    std::vector<std::array<int32_t, 3>> triangles_;
    std::vector<Node> nodes_;
    std::vector<Leaf> leaves_;
    int32_t root_ = 0;
};

}  // namespace navai
