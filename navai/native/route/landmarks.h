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
        Float4 parts[count / 4];

        explicit Row(float value = 0) { std::fill_n(parts, count / 4, value); }

        // The most by which it lies outside a range, for any landmark.
        float outside(const Row& low, const Row& high) const {
            Float4 most = 0.0f;
            for (int part = 0; part < count / 4; ++part)
                most = max(most, max(parts[part] - high.parts[part], low.parts[part] - parts[part]));
            return greatest(most);
        }
        float separation(const Row& other) const { return outside(other, other); }
    };

    // What is known of a point that is not a vertex.
    struct Span {
        Row low, high;

        float least(const Span& other) const {
            return std::max(low.outside(Row(-infinity), other.high), high.outside(other.low, Row(infinity)));
        }
    };

    // Measures with every door open and every link usable both ways, so the bounds hold whatever is shut later.
    Landmarks(const Network& network, int threads);

    // Carries distances over to an edited surface. Edits only take ground away, so they still hold.
    // The caller keeps `measured` alive.
    Landmarks(const Surface& surface, const Surface& unedited, const Landmarks& measured);

    Landmarks(const Landmarks&) = delete;

    const Row& at_vertex(int32_t vertex) const { return vertex < home_count_ ? home_rows_[vertex] : moved(vertex).row; }
    Span span_at(const Surface& surface, Spot spot) const;

    // No way between a vertex and a point is shorter than this.
    float least(int32_t vertex, const Span& point) const {
        return vertex < home_count_ ? home_rows_[vertex].outside(point.low, point.high)
                                    : moved(vertex).row.outside(point.low, point.high) - moved(vertex).error;
    }

private:
    // For a vertex that a cut may have made. Its distances are out by no more than `error`.
    struct Carried {
        Row row;
        float error = 0;
    };
    struct CutTile {
        TilePointer tile;
        std::vector<Carried> vertices;
    };

    const Carried& moved(int32_t vertex) const { return *moved_[vertex - home_count_]; }
    std::vector<Carried> carry_to(const Tile& tile, const Surface& own) const;

    // Those of a surface that was measured.
    std::vector<Row> rows_;
    mutable std::vector<std::shared_ptr<const CutTile>> latest_cuts_;  // By tile. Read and written atomically.

    // An edit of it reads those rows in place, and has its own only for the tiles that are cut.
    const Row* home_rows_ = nullptr;
    int32_t home_count_ = 0;
    std::vector<std::shared_ptr<const CutTile>> cuts_;
    std::unique_ptr<const Carried*[]> moved_;
};

}  // namespace navai
