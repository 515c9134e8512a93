// Four numbers at once, on any processor. GCC and Clang make SSE2 or NEON of their own vector types; other compilers
// get loops.
#pragma once

#include "support/lanes.h"

namespace navai::plain {

constexpr int width = 4;

#ifdef __GNUC__
using FloatLanes = float __attribute__((vector_size(16)));
using IntLanes = int32_t __attribute__((vector_size(16)));
using WordLanes = uint32_t __attribute__((vector_size(16)));
#define NAVAI_EACH(Result, expression) return Result(decltype(Result::value)(expression))
#define NAVAI_OF(operand) operand.value
#define NAVAI_TRUTH(comparison) comparison
#else
template <class Number>
struct Lanes {
    Number lanes[width];

    Number& operator[](int lane) { return lanes[lane]; }
    Number operator[](int lane) const { return lanes[lane]; }
};
using FloatLanes = Lanes<float>;
using IntLanes = Lanes<int32_t>;
using WordLanes = Lanes<uint32_t>;
#define NAVAI_EACH(Result, expression)                                        \
    Result result;                                                            \
    for (int lane = 0; lane < width; ++lane) result.value[lane] = expression; \
    return result
#define NAVAI_OF(operand) operand.value[lane]
#define NAVAI_TRUTH(comparison) -int32_t(comparison)
#endif

// All of a lane's bits are set, or none.
struct Mask {
    IntLanes value;

    Mask() = default;
    explicit Mask(IntLanes all) : value(all) {}
};

struct Floats {
    FloatLanes value;

    Floats() = default;
    Floats(float each) : value{each, each, each, each} {}
    explicit Floats(FloatLanes all) : value(all) {}
};

// Arithmetic wraps round, `>>` brings in zeros, and `<` is signed.
struct Ints {
    WordLanes value;

    Ints() = default;
    template <class Number, class = IfWhole<Number>>
    Ints(Number each) : value{uint32_t(each), uint32_t(each), uint32_t(each), uint32_t(each)} {}
    explicit Ints(WordLanes all) : value(all) {}
};

NAVAI_INLINE Ints as_bits(Floats a) { return Ints(read<WordLanes>(&a)); }
NAVAI_INLINE Ints as_bits(Mask a) { return Ints(read<WordLanes>(&a)); }
NAVAI_INLINE Floats from_bits(Ints a) { return Floats(read<FloatLanes>(&a)); }

NAVAI_INLINE Floats operator+(Floats a, Floats b) { NAVAI_EACH(Floats, NAVAI_OF(a) + NAVAI_OF(b)); }
NAVAI_INLINE Floats operator-(Floats a, Floats b) { NAVAI_EACH(Floats, NAVAI_OF(a) - NAVAI_OF(b)); }
NAVAI_INLINE Floats operator*(Floats a, Floats b) { NAVAI_EACH(Floats, NAVAI_OF(a) * NAVAI_OF(b)); }
NAVAI_INLINE Floats operator/(Floats a, Floats b) { NAVAI_EACH(Floats, NAVAI_OF(a) / NAVAI_OF(b)); }
NAVAI_INLINE Floats operator-(Floats a) { NAVAI_EACH(Floats, -NAVAI_OF(a)); }
NAVAI_INLINE Floats min(Floats a, Floats b) {
    NAVAI_EACH(Floats, NAVAI_OF(b) < NAVAI_OF(a) ? NAVAI_OF(b) : NAVAI_OF(a));
}
NAVAI_INLINE Floats max(Floats a, Floats b) {
    NAVAI_EACH(Floats, NAVAI_OF(a) < NAVAI_OF(b) ? NAVAI_OF(b) : NAVAI_OF(a));
}
NAVAI_INLINE Mask operator<(Floats a, Floats b) { NAVAI_EACH(Mask, NAVAI_TRUTH(NAVAI_OF(a) < NAVAI_OF(b))); }
NAVAI_INLINE Mask operator<=(Floats a, Floats b) { NAVAI_EACH(Mask, NAVAI_TRUTH(NAVAI_OF(a) <= NAVAI_OF(b))); }
NAVAI_INLINE Mask operator==(Floats a, Floats b) { NAVAI_EACH(Mask, NAVAI_TRUTH(NAVAI_OF(a) == NAVAI_OF(b))); }

NAVAI_INLINE Ints operator+(Ints a, Ints b) { NAVAI_EACH(Ints, NAVAI_OF(a) + NAVAI_OF(b)); }
NAVAI_INLINE Ints operator-(Ints a, Ints b) { NAVAI_EACH(Ints, NAVAI_OF(a) - NAVAI_OF(b)); }
NAVAI_INLINE Ints operator*(Ints a, Ints b) { NAVAI_EACH(Ints, NAVAI_OF(a) * NAVAI_OF(b)); }
NAVAI_INLINE Ints operator&(Ints a, Ints b) { NAVAI_EACH(Ints, NAVAI_OF(a) & NAVAI_OF(b)); }
NAVAI_INLINE Ints operator|(Ints a, Ints b) { NAVAI_EACH(Ints, NAVAI_OF(a) | NAVAI_OF(b)); }
NAVAI_INLINE Ints operator^(Ints a, Ints b) { NAVAI_EACH(Ints, NAVAI_OF(a) ^ NAVAI_OF(b)); }
NAVAI_INLINE Ints operator<<(Ints a, int places) { NAVAI_EACH(Ints, NAVAI_OF(a) << places); }
NAVAI_INLINE Ints operator>>(Ints a, int places) { NAVAI_EACH(Ints, NAVAI_OF(a) >> places); }
NAVAI_INLINE Ints unsigned_max(Ints a, Ints b) {
    NAVAI_EACH(Ints, NAVAI_OF(a) < NAVAI_OF(b) ? NAVAI_OF(b) : NAVAI_OF(a));
}
NAVAI_INLINE Mask operator==(Ints a, Ints b) { NAVAI_EACH(Mask, NAVAI_TRUTH(NAVAI_OF(a) == NAVAI_OF(b))); }
NAVAI_INLINE Mask operator<(Ints a, Ints b) {
    const Mask left(read<IntLanes>(&a)), right(read<IntLanes>(&b));
    NAVAI_EACH(Mask, NAVAI_TRUTH(NAVAI_OF(left) < NAVAI_OF(right)));
}

NAVAI_INLINE Mask operator&(Mask a, Mask b) { NAVAI_EACH(Mask, NAVAI_OF(a) & NAVAI_OF(b)); }
NAVAI_INLINE Mask operator|(Mask a, Mask b) { NAVAI_EACH(Mask, NAVAI_OF(a) | NAVAI_OF(b)); }
NAVAI_INLINE Mask operator~(Mask a) { NAVAI_EACH(Mask, ~NAVAI_OF(a)); }

#undef NAVAI_EACH
#undef NAVAI_OF
#undef NAVAI_TRUTH

NAVAI_INLINE Floats abs(Floats a) { return from_bits(as_bits(a) & 0x7fffffff); }

NAVAI_INLINE Floats select(Mask test, Floats yes, Floats no) {
    return from_bits((as_bits(test) & as_bits(yes)) | (as_bits(~test) & as_bits(no)));
}

NAVAI_INLINE Floats sqrt(Floats a) {
    return Floats(
        FloatLanes{std::sqrt(a.value[0]), std::sqrt(a.value[1]), std::sqrt(a.value[2]), std::sqrt(a.value[3])});
}

// Of numbers from 0 to 2^31.
NAVAI_INLINE Ints truncated(Floats a) {
    Ints result = 0;
    for (int lane = 0; lane < width; ++lane) result.value[lane] = uint32_t(int32_t(a.value[lane]));
    return result;
}

NAVAI_INLINE Floats to_floats(Ints a) {
    Floats result = 0.0f;
    for (int lane = 0; lane < width; ++lane) result.value[lane] = float(int32_t(a.value[lane]));
    return result;
}

// A bit for each lane, from the lowest.
NAVAI_INLINE unsigned bits_of(Mask a) {
    const Ints bits = as_bits(a) & Ints(WordLanes{1, 2, 4, 8});
    const uint64_t halves = read<uint64_t>(&bits) | read<uint64_t>(reinterpret_cast<const char*>(&bits) + 8);
    return unsigned(halves | halves >> 32);
}

NAVAI_INLINE Ints load_lanes(const void* first) { return Ints(read<WordLanes>(first)); }
NAVAI_INLINE void store_lanes(void* first, Ints a) { std::memcpy(first, &a, sizeof a); }

// One of the four words that start `quad` bytes into each lane's row. All four must lie within the row.
NAVAI_INLINE Floats gather_word(char* const* rows, size_t quad, size_t word) {
    const size_t offset = quad + 4 * word;
    return Floats(FloatLanes{read<float>(rows[0] + offset), read<float>(rows[1] + offset),
                             read<float>(rows[2] + offset), read<float>(rows[3] + offset)});
}

NAVAI_INLINE void scatter_pairs(char* const* rows, size_t offset, Floats first, Floats second) {
    for (int lane = 0; lane < width; ++lane) {
        const float pair[2] = {first.value[lane], second.value[lane]};
        std::memcpy(rows[lane] + offset, pair, sizeof pair);
    }
}

// Moves the lanes that `bits` names to the front.
NAVAI_INLINE Ints compressed(Ints a, unsigned bits) {
    const uint8_t* order = set_bits.places[bits];
    return Ints(WordLanes{a.value[order[0]], a.value[order[1]], a.value[order[2]], a.value[order[3]]});
}

}  // namespace navai::plain
