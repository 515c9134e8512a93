// Eight numbers at once, with AVX2. lanes_plain.h says what each operation means, and this must give the same bits.
// Include it only where the compiler has been told to use AVX2, after <immintrin.h> and support/lanes.h.
#pragma once

namespace navai::avx2 {

constexpr int width = 8;

struct Mask {
    __m256 value;
};

struct Floats {
    __m256 value;

    Floats() = default;
    Floats(float each) : value(_mm256_set1_ps(each)) {}
    Floats(__m256 all) : value(all) {}
};

struct Ints {
    __m256i value;

    Ints() = default;
    template <class Number, class = IfWhole<Number>>
    Ints(Number each) : value(_mm256_set1_epi32(int32_t(each))) {}
    Ints(__m256i all) : value(all) {}
};

NAVAI_INLINE Floats operator+(Floats a, Floats b) { return _mm256_add_ps(a.value, b.value); }
NAVAI_INLINE Floats operator-(Floats a, Floats b) { return _mm256_sub_ps(a.value, b.value); }
NAVAI_INLINE Floats operator*(Floats a, Floats b) { return _mm256_mul_ps(a.value, b.value); }
NAVAI_INLINE Floats operator/(Floats a, Floats b) { return _mm256_div_ps(a.value, b.value); }
NAVAI_INLINE Floats operator-(Floats a) { return _mm256_xor_ps(a.value, _mm256_set1_ps(-0.0f)); }
NAVAI_INLINE Floats min(Floats a, Floats b) { return _mm256_min_ps(b.value, a.value); }
NAVAI_INLINE Floats max(Floats a, Floats b) { return _mm256_max_ps(b.value, a.value); }
NAVAI_INLINE Floats abs(Floats a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a.value); }
NAVAI_INLINE Floats sqrt(Floats a) { return _mm256_sqrt_ps(a.value); }
NAVAI_INLINE Mask operator<(Floats a, Floats b) { return {_mm256_cmp_ps(a.value, b.value, _CMP_LT_OQ)}; }
NAVAI_INLINE Mask operator<=(Floats a, Floats b) { return {_mm256_cmp_ps(a.value, b.value, _CMP_LE_OQ)}; }
NAVAI_INLINE Mask operator==(Floats a, Floats b) { return {_mm256_cmp_ps(a.value, b.value, _CMP_EQ_OQ)}; }

NAVAI_INLINE Ints as_bits(Floats a) { return _mm256_castps_si256(a.value); }
NAVAI_INLINE Floats from_bits(Ints a) { return _mm256_castsi256_ps(a.value); }
NAVAI_INLINE Ints truncated(Floats a) { return _mm256_cvttps_epi32(a.value); }
NAVAI_INLINE Floats to_floats(Ints a) { return _mm256_cvtepi32_ps(a.value); }

NAVAI_INLINE Ints operator+(Ints a, Ints b) { return _mm256_add_epi32(a.value, b.value); }
NAVAI_INLINE Ints operator-(Ints a, Ints b) { return _mm256_sub_epi32(a.value, b.value); }
NAVAI_INLINE Ints operator*(Ints a, Ints b) { return _mm256_mullo_epi32(a.value, b.value); }
NAVAI_INLINE Ints operator&(Ints a, Ints b) { return _mm256_and_si256(a.value, b.value); }
NAVAI_INLINE Ints operator|(Ints a, Ints b) { return _mm256_or_si256(a.value, b.value); }
NAVAI_INLINE Ints operator^(Ints a, Ints b) { return _mm256_xor_si256(a.value, b.value); }
NAVAI_INLINE Ints operator<<(Ints a, int places) { return _mm256_slli_epi32(a.value, places); }
NAVAI_INLINE Ints operator>>(Ints a, int places) { return _mm256_srli_epi32(a.value, places); }
NAVAI_INLINE Ints unsigned_max(Ints a, Ints b) { return _mm256_max_epu32(a.value, b.value); }
NAVAI_INLINE Mask operator<(Ints a, Ints b) { return {_mm256_castsi256_ps(_mm256_cmpgt_epi32(b.value, a.value))}; }
NAVAI_INLINE Mask operator==(Ints a, Ints b) { return {_mm256_castsi256_ps(_mm256_cmpeq_epi32(a.value, b.value))}; }

NAVAI_INLINE Mask operator&(Mask a, Mask b) { return {_mm256_and_ps(a.value, b.value)}; }
NAVAI_INLINE Mask operator|(Mask a, Mask b) { return {_mm256_or_ps(a.value, b.value)}; }
NAVAI_INLINE Mask operator~(Mask a) { return {_mm256_xor_ps(a.value, from_bits(-1).value)}; }
NAVAI_INLINE unsigned bits_of(Mask a) { return unsigned(_mm256_movemask_ps(a.value)); }
NAVAI_INLINE Ints as_bits(Mask a) { return _mm256_castps_si256(a.value); }
NAVAI_INLINE Floats select(Mask test, Floats yes, Floats no) {
    return _mm256_blendv_ps(no.value, yes.value, test.value);
}

NAVAI_INLINE Ints load_lanes(const void* first) { return _mm256_loadu_si256(static_cast<const __m256i*>(first)); }
NAVAI_INLINE void store_lanes(void* first, Ints a) { _mm256_storeu_si256(static_cast<__m256i*>(first), a.value); }

// Loads and shuffles are quicker than the gather instruction, and the compiler shares them among a quad's words.
NAVAI_INLINE Floats gather_word(char* const* rows, size_t quad, size_t word) {
    __m256 both[4];
    for (int row = 0; row < 4; ++row)
        both[row] = _mm256_loadu2_m128(reinterpret_cast<const float*>(rows[row + 4] + quad),
                                       reinterpret_cast<const float*>(rows[row] + quad));
    const __m256 first = word < 2 ? _mm256_unpacklo_ps(both[0], both[1]) : _mm256_unpackhi_ps(both[0], both[1]);
    const __m256 second = word < 2 ? _mm256_unpacklo_ps(both[2], both[3]) : _mm256_unpackhi_ps(both[2], both[3]);
    return word % 2 ? _mm256_shuffle_ps(first, second, 0xee) : _mm256_shuffle_ps(first, second, 0x44);
}

NAVAI_INLINE void scatter_pairs(char* const* rows, size_t offset, Floats first, Floats second) {
    alignas(32) char pairs[width][8];
    store_lanes(pairs[0], as_bits(Floats(_mm256_unpacklo_ps(first.value, second.value))));
    store_lanes(pairs[4], as_bits(Floats(_mm256_unpackhi_ps(first.value, second.value))));
    constexpr int places[width] = {0, 1, 4, 5, 2, 3, 6, 7};
    for (int lane = 0; lane < width; ++lane) std::memcpy(rows[lane] + offset, pairs[places[lane]], 8);
}

NAVAI_INLINE Ints compressed(Ints a, unsigned bits) {
    const __m128i order = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(set_bits.places[bits]));
    return _mm256_permutevar8x32_epi32(a.value, _mm256_cvtepu8_epi32(order));
}

}  // namespace navai::avx2
