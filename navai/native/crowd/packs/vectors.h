// The arithmetic of support/geometry.h, lane by lane. Where that would branch, this works out both ways and selects.
#pragma once

namespace navai::NAVAI_LANES {

NAVAI_INLINE Mask operator>(Floats a, Floats b) { return b < a; }
NAVAI_INLINE Mask operator>=(Floats a, Floats b) { return b <= a; }
NAVAI_INLINE Mask operator!=(Floats a, Floats b) { return ~(a == b); }
NAVAI_INLINE Mask operator>(Ints a, Ints b) { return b < a; }
NAVAI_INLINE Mask operator!=(Ints a, Ints b) { return ~(a == b); }
NAVAI_INLINE Mask unsigned_less(Ints a, Ints b) { return unsigned_max(a, b) != a; }

NAVAI_INLINE Mask no_lanes() { return Ints(0) == 1; }
NAVAI_INLINE bool any(Mask a) { return bits_of(a) != 0; }
NAVAI_INLINE BitsIn lanes_in(Mask a) { return {bits_of(a)}; }
NAVAI_INLINE Mask select(Mask test, Mask yes, Mask no) { return (test & yes) | (~test & no); }
NAVAI_INLINE Ints select(Mask test, Ints yes, Ints no) { return as_bits(select(test, from_bits(yes), from_bits(no))); }
// The value where the test holds, and zero elsewhere.
NAVAI_INLINE Ints only(Mask test, Ints a) { return as_bits(test) & a; }
NAVAI_INLINE Floats only(Mask test, Floats a) { return from_bits(only(test, as_bits(a))); }

NAVAI_INLINE Ints lane_numbers() {
    static constexpr int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load_lanes(numbers);
}

NAVAI_INLINE Floats square(Floats a) { return a * a; }
NAVAI_INLINE Floats clamp(Floats a, Floats low, Floats high) { return min(max(a, low), high); }

struct Vec2s {
    Floats x, z;
};

NAVAI_INLINE Vec2s operator+(Vec2s a, Vec2s b) { return {a.x + b.x, a.z + b.z}; }
NAVAI_INLINE Vec2s operator-(Vec2s a, Vec2s b) { return {a.x - b.x, a.z - b.z}; }
NAVAI_INLINE Vec2s operator*(Vec2s a, Floats s) { return {a.x * s, a.z * s}; }
NAVAI_INLINE Mask operator==(Vec2s a, Vec2s b) { return (a.x == b.x) & (a.z == b.z); }
NAVAI_INLINE Mask is_zero(Vec2s a) { return (a.x == 0.0f) & (a.z == 0.0f); }
NAVAI_INLINE Vec2s select(Mask test, Vec2s yes, Vec2s no) {
    return {select(test, yes.x, no.x), select(test, yes.z, no.z)};
}
NAVAI_INLINE Vec2s only(Mask test, Vec2s a) { return {only(test, a.x), only(test, a.z)}; }
NAVAI_INLINE Floats dot(Vec2s a, Vec2s b) { return a.x * b.x + a.z * b.z; }
NAVAI_INLINE Floats cross(Vec2s a, Vec2s b) { return a.x * b.z - a.z * b.x; }
NAVAI_INLINE Floats length_squared(Vec2s a) { return dot(a, a); }
NAVAI_INLINE Floats length(Vec2s a) { return sqrt(dot(a, a)); }
NAVAI_INLINE Vec2s left_of(Vec2s a) { return {-a.z, a.x}; }

NAVAI_INLINE Vec2s unit(Vec2s a) {
    const Floats size = length(a);
    return only(size > 1e-12f, a * (1.0f / size));
}

NAVAI_INLINE Vec2s limited(Vec2s a, Floats most) {
    const Floats size_squared = length_squared(a);
    return a * select(size_squared > most * most, most / sqrt(size_squared), 1.0f);
}

// Lanes set out in memory, for what is done to one agent at a time.
template <class Number>
struct Spread {
    Number lanes[width];

    NAVAI_INLINE explicit Spread(Ints all) { store_lanes(lanes, all); }
    NAVAI_INLINE explicit Spread(Floats all) { store_lanes(lanes, as_bits(all)); }
    NAVAI_INLINE Number& operator[](int lane) { return lanes[lane]; }
    NAVAI_INLINE Ints ints() const { return load_lanes(lanes); }
    NAVAI_INLINE Floats floats() const { return from_bits(ints()); }
};

struct SpreadVectors {
    Spread<float> x, z;

    NAVAI_INLINE explicit SpreadVectors(Vec2s all) : x(all.x), z(all.z) {}
    NAVAI_INLINE Vec2 get(int lane) { return {x[lane], z[lane]}; }
    NAVAI_INLINE void set(int lane, Vec2 value) { x[lane] = value.x, z[lane] = value.z; }
    NAVAI_INLINE Vec2s vectors() const { return {x.floats(), z.floats()}; }
};

}  // namespace navai::NAVAI_LANES
