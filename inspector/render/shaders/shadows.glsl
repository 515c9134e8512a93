// Looking shadows up. `_passes/shadows.py` describes the maps.

layout(std140) uniform Shadows {
    mat4 to_sun;
    vec4 cascades[3];  // centre, 1 / radius, tile
    mat4 to_spot[4];
};

uniform sampler2DShadow shadow_map;

float lit_part(vec3 place) {
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float sum = 0.0, middle = 0.5 * float(SHADOW_TAPS - 1);
    for (int y = 0; y < SHADOW_TAPS; ++y)
        for (int x = 0; x < SHADOW_TAPS; ++x)
            sum += textureLod(shadow_map, vec3(place.xy + (vec2(x, y) - middle) * texel, place.z), 0.0);
    return sum / float(SHADOW_TAPS * SHADOW_TAPS);
}

// 0 in the middle of a cascade, and 1 at its edge.
float outwards(vec2 place, vec4 cascade) {
    vec2 away = abs(place - cascade.xy) * cascade.z;
    return max(away.x, away.y);
}

float sun_shadow(vec3 world, vec3 normal) {
    vec3 place = (to_sun * vec4(world, 1.0)).xyz;
    vec4 cascade = outwards(place.xy, cascades[0]) < 0.98 ? cascades[0]
                 : outwards(place.xy, cascades[1]) < 0.98 ? cascades[1] : cascades[2];
    // Stepping off the surface by a texel or so stops it from shadowing itself.
    float texel = 4.0 / (cascade.z * float(textureSize(shadow_map, 0).x));
    place += mat3(to_sun) * normal * texel * (0.6 + 0.5 * float(SHADOW_TAPS));
    vec2 tile = vec2(cascade.w == 1.0, cascade.w == 2.0) * 0.5;
    float lit = lit_part(vec3(tile + 0.25 + 0.25 * (place.xy - cascade.xy) * cascade.z, min(place.z, 1.0)));
    return max(lit, cascade.w == cascades[2].w ? smoothstep(0.94, 0.99, outwards(place.xy, cascade)) : 0.0);
}

// `way` is from the point to the light.
float spot_shadow(int index, vec3 way, vec3 normal) {
    mat4 matrix = index < 2 ? (index == 0 ? to_spot[0] : to_spot[1]) : (index == 2 ? to_spot[2] : to_spot[3]);
    vec4 place = matrix * vec4(normal * (0.01 + 0.006 * length(way)) - way, 1.0);
    vec2 tile = 0.5 + 0.25 * vec2(index & 1, index >> 1);
    return lit_part(vec3(clamp(place.xy / place.w, tile + 0.001, tile + 0.249), place.z / place.w));
}
