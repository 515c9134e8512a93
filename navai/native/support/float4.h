// Four floats at once: SSE where there is SSE, and plain loops for the compiler to vectorise elsewhere.
#pragma once

#include <algorithm>
#include <cmath>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define NAVAI_SSE
#endif

namespace navai {

struct alignas(16) Float4 {
    float lanes[4];

    Float4() = default;
    Float4(float value) : lanes{value, value, value, value} {}
    float& operator[](int lane) { return lanes[lane]; }
    float operator[](int lane) const { return lanes[lane]; }
#ifdef NAVAI_SSE
    Float4(float a, float b, float c, float d) : Float4(_mm_setr_ps(a, b, c, d)) {}
    Float4(__m128 value) { _mm_store_ps(lanes, value); }
    __m128 packed() const { return _mm_load_ps(lanes); }
#else
    Float4(float a, float b, float c, float d) : lanes{a, b, c, d} {}
#endif
};

#ifdef NAVAI_SSE
#define NAVAI_LANEWISE(name, instruction, expression) \
    inline Float4 name(Float4 first, Float4 second) { return instruction(first.packed(), second.packed()); }

// A bit for each lane where a <= b.
inline int at_most(Float4 a, Float4 b) { return _mm_movemask_ps(_mm_cmple_ps(a.packed(), b.packed())); }
inline Float4 sqrt(Float4 a) { return _mm_sqrt_ps(a.packed()); }

// Selects by sign. In each lane, `usual`, or `otherwise` where `test` is negative.
inline Float4 select(Float4 test, Float4 usual, Float4 otherwise) {
    const __m128 negative = _mm_cmplt_ps(test.packed(), _mm_setzero_ps());
    return _mm_or_ps(_mm_and_ps(negative, otherwise.packed()), _mm_andnot_ps(negative, usual.packed()));
}
#else
#define NAVAI_LANEWISE(name, instruction, expression)      \
    inline Float4 name(Float4 first, Float4 second) {      \
        Float4 result;                                     \
        for (int lane = 0; lane < 4; ++lane) {             \
            const float a = first[lane], b = second[lane]; \
            result[lane] = expression;                     \
        }                                                  \
        return result;                                     \
    }

inline int at_most(Float4 a, Float4 b) {
    int bits = 0;
    for (int lane = 0; lane < 4; ++lane) bits |= int(a[lane] <= b[lane]) << lane;
    return bits;
}

inline Float4 sqrt(Float4 a) {
    for (float& lane : a.lanes) lane = std::sqrt(lane);
    return a;
}

inline Float4 select(Float4 test, Float4 usual, Float4 otherwise) {
    for (int lane = 0; lane < 4; ++lane) usual[lane] = test[lane] < 0 ? otherwise[lane] : usual[lane];
    return usual;
}
#endif

NAVAI_LANEWISE(operator+, _mm_add_ps, a + b)
NAVAI_LANEWISE(operator-, _mm_sub_ps, a - b)
NAVAI_LANEWISE(operator*, _mm_mul_ps, a* b)
NAVAI_LANEWISE(operator/, _mm_div_ps, a / b)
NAVAI_LANEWISE(min, _mm_min_ps, a < b ? a : b)
NAVAI_LANEWISE(max, _mm_max_ps, a > b ? a : b)
#undef NAVAI_LANEWISE

inline float greatest(Float4 a) {
#ifdef NAVAI_SSE
    const __m128 halves = _mm_max_ps(a.packed(), _mm_movehl_ps(a.packed(), a.packed()));
    return _mm_cvtss_f32(_mm_max_ss(halves, _mm_shuffle_ps(halves, halves, 1)));
#else
    const Float4 halves = max(a, {a[2], a[3], a[2], a[3]});  // In SSE's order, which tells for zeros and NaNs.
    return halves[0] > halves[1] ? halves[0] : halves[1];
#endif
}

// The lowest lane named in a non-zero set of lane bits.
inline int first_lane(int bits) { return (0x12131210 >> (bits * 2)) & 3; }

}  // namespace navai
