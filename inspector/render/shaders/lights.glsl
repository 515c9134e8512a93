// Point and spot lights. `_lights.py` describes the table and the masks.

layout(std140) uniform Lights {
    vec3 slices_corner; float shadowed_lights;
    vec3 slices_scale;
    vec4 light_table[3 * 64];
};

uniform usampler2D light_masks;

// A bit for each light that may reach a point.
uvec2 lights_near(vec3 world) {
    ivec3 slice = ivec3(clamp((world - slices_corner) * slices_scale, 0.0, 127.0));
    return texelFetch(light_masks, ivec2(slice.x, 0), 0).xy
         & texelFetch(light_masks, ivec2(slice.y, 1), 0).xy
         & texelFetch(light_masks, ivec2(slice.z, 2), 0).xy;
}

// Clears the lowest bit and gives its index, which is the exponent of that bit as a float.
int take_light(inout uvec2 mask) {
    bool first = mask.x != 0u;
    uint word = first ? mask.x : mask.y, bit = word & (~word + 1u);
    mask ^= first ? uvec2(bit, 0u) : uvec2(0u, bit);
    return (floatBitsToInt(float(bit)) >> 23) - (first ? 127 : 95);
}

// The light that arrives at a point, over pi; and the way to its source.
vec3 light_at(int index, vec3 world, out vec3 way) {
    index &= 63;
    vec4 place = light_table[3 * index];
    vec4 colour = light_table[3 * index + 1];
    vec4 cone = light_table[3 * index + 2];
    way = place.xyz - world;
    float squared = dot(way, way) + 1e-6, part = squared / (place.w * place.w);
    vec3 unit = way * inversesqrt(squared);
    float fade = max(1.0 - part * part, 0.0) * clamp((-dot(unit, cone.xyz) - cone.w) * colour.w, 0.0, 1.0);
    // A lamp has some size, so what touches it is not infinitely bright.
    return colour.rgb * (fade * fade / (PI * (squared + 0.25)));
}
