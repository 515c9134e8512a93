// Reads a tile set as a program using plain Detour does: the tiles are trusted, and go to Detour as they are.
#include <DetourAlloc.h>

#include <cstdint>
#include <cstring>

#include "mesh.h"

namespace baseline {
namespace {

constexpr int32_t magic = 0x4D534554;  // "MSET"
constexpr int32_t version = 1;

class Reader {
public:
    Reader(const char* bytes, size_t size) : next_(bytes), left_(size) {}

    const char* take(size_t size) {
        require(size <= left_, "the file ends early");
        next_ += size, left_ -= size;
        return next_ - size;
    }

    template <class Value>
    Value read() {
        Value value;
        std::memcpy(&value, take(sizeof value), sizeof value);
        return value;
    }

private:
    const char* next_;
    size_t left_;
};

}  // namespace

extern "C" double baseline_load(const char* bytes, size_t size, Mesh** mesh) {
    return timed([&] {
        Reader file(bytes, size);
        require(file.read<int32_t>() == magic && file.read<int32_t>() == version, "it is not an MSET file of version 1");
        const auto count = file.read<int32_t>();
        const auto layout = file.read<dtNavMeshParams>();
        std::vector<TileData> tiles;
        std::vector<dtTileRef> references;
        for (int32_t index = 0; index < count; ++index) {
            references.push_back(file.read<dtTileRef>());
            const auto length = file.read<int32_t>();
            require(references.back() && length >= int32_t(sizeof(dtMeshHeader)), "a tile has no reference or no data");
            const char* source = file.take(size_t(length));
            tiles.push_back({own(dtAlloc(size_t(length), DT_ALLOC_PERM), dtFree), length});
            std::memcpy(tiles.back().bytes.get(), source, size_t(length));
        }
        *mesh = new Mesh(layout, std::move(tiles), references);
    });
}

}  // namespace baseline
