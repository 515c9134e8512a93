// Walking distances from a few places on each island's rim to every vertex. By the triangle inequality they bound
// the distance between any two points, and unlike a straight line they know about walls.
#pragma once

#include "mesh/walk.h"
#include "support/float4.h"

namespace navai {

class Landmarks {
public:
    static constexpr int count = 16;

    struct alignas(64) Row {
        Float4 parts[count / 4] = {0.0f, 0.0f, 0.0f, 0.0f};

        // The least distance that can lie between the two rows' points.
        float separation(const Row& other) const {
            Float4 most = 0.0f;
            for (int part = 0; part < count / 4; ++part)
                most = max(most, max(parts[part] - other.parts[part], other.parts[part] - parts[part]));
            return std::max(std::max(most[0], most[1]), std::max(most[2], most[3]));
        }
    };

    // Measures with every door open and every link usable both ways, so the bounds hold whatever is shut later.
    Landmarks(const Network& network, int threads);

    // Carries distances over to an edited surface. Edits only take ground away, so they still hold.
    Landmarks(const Surface& surface, const Surface& unedited, const Landmarks& measured);

    const Row& at_vertex(int32_t vertex) const { return rows_[vertex]; }
    Row at(const Surface& surface, Spot spot) const;

private:
    std::vector<Row> rows_;
};

}  // namespace navai
