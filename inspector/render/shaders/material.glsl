// A glTF material, and what the vertex shader handed on.

layout(std140) uniform Material {
    vec4 base_colour;
    vec3 emission;  float alpha_cutoff;
    float metallic; float roughness; float normal_scale; float occlusion_strength;
    vec4 colour_uv, emission_uv, normal_uv, roughness_uv, occlusion_uv;
};

uniform sampler2D colour_map, emission_map, normal_map, roughness_map, occlusion_map;

in vec3 v_offset;
in vec3 v_normal;
in vec4 v_uv;
in vec4 v_colour;
in vec4 v_glow;

// Each map's weights choose one of the vertex's two sets of coordinates.
vec2 uv_for(vec4 weights) {
    return v_uv.xy * weights.xy + v_uv.zw * weights.zw;
}

vec4 surface_colour() {
    vec4 colour = base_colour * v_colour;
#ifdef COLOUR_MAP
    vec4 texel = texture(colour_map, uv_for(colour_uv));
    colour *= vec4(to_linear(texel.rgb), texel.a);
#endif
#ifdef MASK
    if (colour.a < alpha_cutoff) discard;
#endif
    return colour;
}
