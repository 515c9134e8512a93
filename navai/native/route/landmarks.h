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
    // The caller keeps `measured` alive.
    Landmarks(const Surface& surface, const Surface& unedited, const Landmarks& measured);

    Landmarks(const Landmarks&) = delete;

    const Row& at_vertex(int32_t vertex) const {
        return vertex < home_count_ ? home_rows_[vertex] : *moved_rows_[vertex - home_count_];
    }
    Row at(const Surface& surface, Spot spot) const;

private:
    struct CutTile {
        TilePointer tile;
        std::vector<Row> rows;
    };

    std::vector<Row> rows_for(const Tile& tile, const Surface& own) const;
    void hold_rows(size_t tile_count);

    // Those of a packed surface.
    std::vector<Row> rows_;
    mutable std::vector<std::shared_ptr<const CutTile>> latest_cuts_;  // By tile. Read and written atomically.

    // An edit of it reads those rows in place, and has its own only for the tiles that are cut.
    const Row* home_rows_ = nullptr;
    int32_t home_count_ = 0;
    std::vector<std::shared_ptr<const CutTile>> cuts_;
    std::unique_ptr<const Row*[]> moved_rows_;
};

}  // namespace navai
