// Shots in flight. Python owns the array of them.
#pragma once

#include <array>
#include <cstdint>

#include "support/geometry.h"

namespace navai {

// A shot may fly far from the middle of the level, so it is worked out in world space.
struct WorldVector {
    double x, y, z;

    WorldVector operator+(WorldVector other) const { return {x + other.x, y + other.y, z + other.z}; }
    WorldVector operator-(WorldVector other) const { return {x - other.x, y - other.y, z - other.z}; }
    WorldVector operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
    WorldVector operator/(double scale) const { return {x / scale, y / scale, z / scale}; }
    double dot(WorldVector other) const { return x * other.x + y * other.y + z * other.z; }
    double length() const { return std::sqrt(dot(*this)); }
    std::array<double, 3> array() const { return {x, y, z}; }
    static WorldVector of(const double* point) { return {point[0], point[1], point[2]}; }
};

struct Projectile {
    static constexpr double skin = 0.02;  // Metres that it stands off what it has bounced from.

    WorldVector position, direction;
    double speed, size, damage, reach, gravity;
    double fuse;  // The time that is left, or 0 if it has none.
    double bounce, blast_radius;
    int64_t team, shooter, shooter_id, friendly_fire, id;

    int32_t spared_team() const { return friendly_fire ? -1 : int32_t(team); }

    // Makes `direction` of unit length, and turns it by up to an eighth of a circle about an axis that `random` picks.
    void deflect(double angle, WorldVector random);

    void fall(double seconds);

    // Whether its meeting with a surface is worth an event. That of a grenade which rolls is not.
    bool strikes_hard(WorldVector normal) const;
    void bounce_from(WorldVector normal);

private:
    void set_velocity(WorldVector velocity);
};

}  // namespace navai
