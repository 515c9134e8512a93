// Vectors and boxes. Y is up; a Vec2 lies in the ground plane. "Left" is the side where `cross` is positive.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace navai {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float pi = 3.14159265358979f;

struct Vec2 {
    float x = 0, z = 0;
};

inline Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.z + b.z}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.z - b.z}; }
inline Vec2 operator-(Vec2 a) { return {-a.x, -a.z}; }
inline Vec2 operator*(Vec2 a, float s) { return {a.x * s, a.z * s}; }
inline Vec2& operator+=(Vec2& a, Vec2 b) { return a = a + b; }
inline Vec2& operator-=(Vec2& a, Vec2 b) { return a = a - b; }
inline bool operator==(Vec2 a, Vec2 b) { return a.x == b.x && a.z == b.z; }
inline bool operator!=(Vec2 a, Vec2 b) { return !(a == b); }
inline float square(float value) { return value * value; }
inline float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.z * b.z; }
inline float cross(Vec2 a, Vec2 b) { return a.x * b.z - a.z * b.x; }
inline float length_squared(Vec2 a) { return dot(a, a); }
inline float length(Vec2 a) { return std::sqrt(dot(a, a)); }
inline float distance(Vec2 a, Vec2 b) { return length(b - a); }
inline Vec2 left_of(Vec2 a) { return {-a.z, a.x}; }
inline Vec2 lerp(Vec2 a, Vec2 b, float t) { return a + (b - a) * t; }
inline float clamp(float value, float low, float high) { return std::min(std::max(value, low), high); }

// A unit vector, or zero for a vector too short to have a direction.
inline Vec2 unit(Vec2 a) {
    const float size = length(a);
    return size > 1e-12f ? a * (1 / size) : Vec2{};
}

inline Vec2 limited(Vec2 a, float most) {
    const float size_squared = length_squared(a);
    return size_squared > most * most ? a * (most / std::sqrt(size_squared)) : a;
}

// Twice the signed area of a, b, c: positive when c is left of a -> b. Doubles make its sign reliable.
inline double orient(Vec2 a, Vec2 b, Vec2 c) {
    return (double(b.x) - a.x) * (double(c.z) - a.z) - (double(b.z) - a.z) * (double(c.x) - a.x);
}

// Points that are meant to be the same, or on one line, may be this far out.
inline float rounding_at(Vec2 point) { return 1e-4f + 4e-7f * (std::abs(point.x) + std::abs(point.z)); }

inline Vec2 closest_on_segment(Vec2 point, Vec2 a, Vec2 b) {
    const float along = dot(point - a, b - a), whole = length_squared(b - a);
    return along <= 0 ? a : along >= whole ? b : lerp(a, b, along / whole);
}

struct Vec3 {
    float x = 0, y = 0, z = 0;
    Vec2 flat() const { return {x, z}; }
    float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

inline Vec3 raised(Vec2 point, float y) { return {point.x, y, point.z}; }
inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
inline bool operator==(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline float distance(Vec3 a, Vec3 b) { return length(b - a); }
inline Vec3 lerp(Vec3 a, Vec3 b, float t) { return a + (b - a) * t; }
inline Vec3 lower(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
inline Vec3 upper(Vec3 a, Vec3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }

struct Triangle {
    Vec3 a, b, c;
    Vec3 normal() const { return cross(b - a, c - a); }  // Not of unit length.
};

struct Box {
    Vec3 low{infinity, infinity, infinity}, high{-infinity, -infinity, -infinity};

    void add(Vec3 point) { low = lower(low, point), high = upper(high, point); }
    void add(const Box& box) { low = lower(low, box.low), high = upper(high, box.high); }
    Vec3 centre() const { return (low + high) * 0.5f; }
    Box grown(Vec3 margin) const { return {low - margin, high + margin}; }
    Vec3 gap_to(Vec3 point) const { return upper(upper(low - point, point - high), {}); }
    bool overlaps(const Box& box) const {
        return low.x <= box.high.x && box.low.x <= high.x && low.z <= box.high.z && box.low.z <= high.z &&
               low.y <= box.high.y && box.low.y <= high.y;
    }
    int longest_axis() const {
        const Vec3 size = high - low;
        return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    }
};

// Users' points are doubles in world space; the core's are floats round this origin.
struct Origin {
    double x = 0, y = 0, z = 0;

    Vec3 to_local(const double* point) const { return {float(point[0] - x), float(point[1] - y), float(point[2] - z)}; }
    void to_world(Vec3 point, double* out) const { out[0] = x + point.x, out[1] = y + point.y, out[2] = z + point.z; }
};

}  // namespace navai
