#include "lights.glsl"

in vec4 place;
in vec4 colour;
in vec4 streak;

out Particle {
    vec4 place;
    vec4 colour;
    vec4 streak;
} particle;

vec3 light_around(vec3 world) {
    vec3 light = sky_light + 0.5 * sun_light, way;
#ifdef LIGHTS
    for (uvec2 mask = lights_near(world); (mask.x | mask.y) != 0u;) light += 0.5 * light_at(take_light(mask), world, way);
#endif
    return light;
}

void main() {
    float clear = clearness(place.xyz - eye);
    vec3 lit = develop(mix(horizon, to_linear(colour.rgb) * light_around(place.xyz), clear)).rgb;
    particle.place = place;
    particle.colour = streak.w > 0.0 ? vec4(colour.rgb, colour.a * clear) : vec4(lit, colour.a);
    particle.streak = streak;
}
