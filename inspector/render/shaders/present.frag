uniform sampler2D source;
uniform sampler2D second_source;

in vec2 v_uv;
out vec4 pixel;

// Unfiltered, which is quicker in software.
vec3 colour_at(vec2 place) {
    return texelFetch(source, ivec2(clamp(place, vec2(0.0), resolution - 1.0)), 0).rgb;
}

#ifdef SMOOTH_EDGES
// Blurs along an edge and not across it. The neighbours in each 2 by 2 block give its direction for nothing.
vec3 smoothed(vec3 colour) {
    float brightness = dot(colour, vec3(0.3, 0.55, 0.15));
    vec2 slope = vec2(dFdx(brightness), dFdy(brightness));
    float contrast = length(slope);
    vec2 here = v_uv * resolution, along = vec2(-slope.y, slope.x) / (contrast + 1e-5);
    vec3 blurred = 0.5 * (colour_at(here + along) + colour_at(here - along));
    return mix(colour, blurred, min(8.0 * contrast, 0.6));
}
#endif

void main() {
#ifdef STRETCH
    vec3 colour = texture(source, v_uv).rgb;
#else
    vec3 colour = colour_at(v_uv * resolution);
#endif
#ifdef SMOOTH_EDGES
    colour = smoothed(colour);
#endif
#ifdef BLOOM
    vec3 glow = 0.09 * texture(second_source, v_uv).rgb;
    vec3 light = colour * colour;
    colour = sqrt(light + (1.0 - light) * glow / (1.0 + glow));
#endif
    pixel = vec4(colour, 1.0);
}
