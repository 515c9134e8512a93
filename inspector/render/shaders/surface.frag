// Metallic-roughness shading, for the level, props and characters alike.
#include "material.glsl"
#include "lights.glsl"
#include "shadows.glsl"

out vec4 pixel;

struct Surface {
    vec3 normal, view, diffuse, specular;
    float roughness;
};

// What a surface sends to the eye, of light from one direction: Lambert's law and a GGX highlight.
vec3 reflected(Surface surface, vec3 way) {
#ifdef DETAIL
    vec3 halfway = normalize(way + surface.view);
    float facing = max(dot(surface.normal, way), 0.0), peak = dot(surface.normal, halfway);
    float grazing = dot(way, halfway), alpha = surface.roughness * surface.roughness;
    float spread = peak * peak * (alpha * alpha - 1.0) + 1.0;
    float shine = alpha * alpha / (spread * spread * max(grazing * grazing, 0.1) * (4.0 * surface.roughness + 2.0));
    return (surface.diffuse + surface.specular * min(shine, 200.0)) * facing;
#else
    return (surface.diffuse + 0.4 * surface.specular) * max(dot(surface.normal, way), 0.0);
#endif
}

// Brighter from above, and a little from the sun's side, so that walls in shade differ from each other.
vec3 ambient(vec3 way) {
    float sunward = dot(way.xz, vec2(sun_direction.x + 0.6 * sun_direction.z, sun_direction.z - 0.6 * sun_direction.x));
    return mix(bounce_light, sky_light, 0.5 + 0.5 * way.y) * (1.0 + 0.28 * sunward);
}

vec3 ambient_light(Surface surface) {
#ifdef DETAIL
    float edge = 1.0 - max(dot(surface.normal, surface.view), 0.0), smoothness = 1.0 - surface.roughness;
    vec3 mirror = mix(surface.specular, vec3(1.0), edge * edge * edge * edge * smoothness * smoothness);
    vec3 way = mix(surface.normal, reflect(-surface.view, surface.normal), smoothness);
    way.y = clamp(way.y * (1.0 + 4.0 * smoothness), -1.0, 1.0);
    return surface.diffuse * ambient(surface.normal) + mirror * ambient(way);
#else
    return (surface.diffuse + surface.specular) * ambient(surface.normal);
#endif
}

// The lights with shadows come first, in a loop of their own: a software renderer runs both sides of every branch.
vec3 lamp_light(Surface surface, vec3 world, vec3 flat_normal) {
    vec3 sum = vec3(0.0), way;
    uvec2 mask = lights_near(world);
#ifdef SPOT_SHADOWS
    uvec2 shadowed = uvec2(mask.x & ((1u << uint(shadowed_lights)) - 1u), 0u);
    mask ^= shadowed;
    if (shadowed.x != 0u) do {
        int index = take_light(shadowed);
        vec3 light = light_at(index, world, way);
        sum += light * spot_shadow(index, way, flat_normal) * reflected(surface, normalize(way));
    } while (shadowed.x != 0u);
#endif
    if ((mask.x | mask.y) != 0u) do {
        vec3 light = light_at(take_light(mask), world, way);
        sum += light * reflected(surface, normalize(way));
#ifdef FACETED
        sum += 0.2 * light * surface.diffuse;
#endif
    } while ((mask.x | mask.y) != 0u);
    return sum;
}

// The tangents are the directions in which the texture's coordinates grow, found from how they change on screen.
vec3 bumped(vec3 normal) {
    vec2 uv = uv_for(normal_uv), uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 across = cross(dFdy(v_offset), normal), upward = cross(normal, dFdx(v_offset));
    vec3 tangent = across * uv_x.x + upward * uv_y.x, bitangent = across * uv_x.y + upward * uv_y.y;
    float scale = inversesqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-30));
    vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
    return normalize((tangent * bump.x - bitangent * bump.y) * scale * normal_scale + normal * max(bump.z, 0.01));
}

// Lines a metre apart, which fade before they are close enough to shimmer.
float grid(vec3 world, vec3 normal) {
    vec3 width = fwidth(v_offset) + 1e-5;
    vec3 lines = clamp(1.0 - (abs(fract(world + 0.5) - 0.5) - 0.006) / width, 0.0, 1.0);
    lines *= clamp(1.0 - 5.0 * width, 0.0, 1.0) * step(abs(normal), vec3(0.75));
    return 1.0 - 0.16 * max(lines.x, max(lines.y, lines.z));
}

vec3 shaded(vec3 colour) {
    vec3 world = v_offset + eye;
#ifdef FACETED
    vec3 normal = normalize(cross(dFdx(v_offset), dFdy(v_offset)));
#else
    vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
#endif
#ifdef GRID
    colour *= grid(world, normal);
#endif
    vec2 finish = vec2(roughness, metallic);
#ifdef ROUGHNESS_MAP
    finish *= texture(roughness_map, uv_for(roughness_uv)).gb;
#endif
    Surface surface = Surface(normal, towards_eye(v_offset), colour * (1.0 - finish.y),
                              mix(vec3(0.04), colour, finish.y), max(finish.x, 0.12));
#ifdef NORMAL_MAP
    surface.normal = bumped(normal);
#endif
    vec3 light = ambient_light(surface);
#ifdef OCCLUSION_MAP
    light *= mix(1.0, texture(occlusion_map, uv_for(occlusion_uv)).r, occlusion_strength);
#endif
#ifdef FACETED
    // Characters get a little light from the viewer's side, as they do from behind each lamp,
    // so that they read against any background.
    light += colour * sky_light * 0.45 * max(dot(normal, surface.view), 0.0);
#endif
#ifdef SUN
    light += sun_light * reflected(surface, sun_direction) * sun_shadow(world, normal);
#endif
#ifdef LIGHTS
    light += lamp_light(surface, world, normal);
#endif
    return light;
}

void main() {
    vec4 colour = surface_colour();
    vec3 glow = emission;
#ifdef EMISSION_MAP
    glow *= to_linear(texture(emission_map, uv_for(emission_uv)).rgb);
#endif
#ifdef UNLIT
    vec3 light = colour.rgb;
#else
    vec3 light = shaded(colour.rgb);
#endif
    pixel = develop(mix(horizon, light + glow + v_glow.rgb + v_glow.a * colour.rgb, clearness(v_offset)));
    pixel.rgb += dither(gl_FragCoord.xy);
#ifdef TRANSLUCENT
    pixel = vec4(pixel.rgb, 1.0) * colour.a;
#endif
}
