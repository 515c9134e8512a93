// A first bake with the tiles round some added or removed triangles baked again.
#pragma once

#include <map>

#include "bake/baker.h"

namespace navai {

// Which islands are junk, as in a whole bake.
struct JunkRule {
    float least_area = 0;
    bool keep_enclosed = false;
    std::vector<Vec3> link_ends;  // A stepping stone is small on purpose.
};

class Patch {
public:
    // `changed` are all the tiles whose triangles differ from the first bake's. Those of `earlier` that are not `stale`
    // are reused, which saves time and alters nothing.
    Patch(const Baker& baker, const Surface& first, const std::vector<TileCoordinates>& changed, const Patch* earlier,
          const std::vector<TileCoordinates>& stale, const std::vector<Stamp>& stamps, const JunkRule& rule,
          int threads);

    SurfacePointer surface;

    std::vector<TileCoordinates> rebaked() const;

private:
    using Key = std::pair<int32_t, int32_t>;  // z, then x.
    struct Entry {
        TilePointer raw, cleared;
        std::vector<uint8_t> enclosed, keep;  // By polygon of `raw`.
    };

    std::vector<Key> judge_islands(const Baker& baker, const Surface& first, const JunkRule& rule);

    std::map<Key, Entry> tiles_;
};

}  // namespace navai
