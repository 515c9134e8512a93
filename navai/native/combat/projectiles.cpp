#include "combat/projectiles.h"

#include "support/portable.h"

namespace navai {
namespace {

constexpr double grip = 0.75;    // The share of its speed along a surface that a bounce takes.
constexpr double slowest = 0.3;  // Metres a second, below which it comes to rest on a floor.
constexpr double softest = 1.0;  // Metres a second, below which a bounce has no event.

}  // namespace

void Projectile::deflect(double angle, WorldVector random) {
    const WorldVector axis = direction / direction.length();
    const WorldVector side{axis.y * random.z - axis.z * random.y, axis.z * random.x - axis.x * random.z,
                           axis.x * random.y - axis.y * random.x};
    const double sine = portable::sin(angle);
    direction = axis * std::sqrt(1 - sine * sine) + side / side.length() * sine;
}

void Projectile::fall(double seconds) {
    if (gravity != 0) set_velocity(direction * speed - WorldVector{0, gravity * seconds, 0});
}

bool Projectile::strikes_hard(WorldVector normal) const {
    return fuse <= 0 || direction.dot(normal) * speed < -softest;
}

void Projectile::bounce_from(WorldVector normal) {
    const WorldVector velocity = direction * speed, inwards = normal * velocity.dot(normal);
    set_velocity((velocity - inwards) * (1 - grip) - inwards * bounce);
    position = position + normal * skin;
    if (speed < slowest && normal.y > 0.7) speed = gravity = 0;
}

void Projectile::set_velocity(WorldVector velocity) {
    speed = velocity.length();
    if (speed > 1e-9) direction = velocity / speed;
}

}  // namespace navai
