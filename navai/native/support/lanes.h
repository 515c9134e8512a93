// What lanes_plain.h and lanes_avx2.h share.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef _MSC_VER
#define NAVAI_INLINE __forceinline
#else
#define NAVAI_INLINE inline __attribute__((always_inline))
#endif

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define NAVAI_MAY_HAVE_AVX2
#endif

namespace navai {

template <class Number>
using IfWhole = std::enable_if_t<std::is_integral_v<Number> || std::is_enum_v<Number>>;

template <class Value>
NAVAI_INLINE Value read(const void* address) {
    Value value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

// For each byte, how many of its bits are set, and which.
struct SetBits {
    uint8_t counts[256] = {}, places[256][8] = {};

    constexpr SetBits() {
        for (int byte = 0; byte < 256; ++byte)
            for (int place = 0; place < 8; ++place)
                if (byte >> place & 1) places[byte][counts[byte]++] = uint8_t(place);
    }
};

inline constexpr SetBits set_bits;

// The same for one byte, as a range.
struct BitsIn {
    unsigned byte;

    const uint8_t* begin() const { return set_bits.places[byte]; }
    const uint8_t* end() const { return begin() + set_bits.counts[byte]; }
};

}  // namespace navai
