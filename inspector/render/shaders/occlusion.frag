// Finds how hemmed in each point is; with APPLY, blurs that without crossing edges and gives a factor for the scene.

uniform sampler2DMS source;
uniform sampler2D second_source;

in vec2 v_uv;
out vec4 pixel;

const int SAMPLES = 10;

// In the camera's space, with z ahead.
vec3 point_at(ivec2 texel) {
    texel = clamp(texel, ivec2(0), ivec2(resolution) - 1);
    float depth = texelFetch(source, texel, 0).r;
    float ahead = orthographic > 0.5 ? mix(near_plane, far_plane, depth)
                                     : near_plane * far_plane / mix(far_plane, near_plane, depth);
    vec2 aside = (2.0 * (vec2(texel) + 0.5) / resolution - 1.0) * vec2(half_width, half_height);
    return vec3(aside * mix(ahead, 1.0, orthographic), ahead);
}

#ifdef APPLY

void main() {
    // Four bilinear samples cover the 4 by 4 pattern in which the spiral turns.
    vec2 texel = 1.0 / vec2(textureSize(second_source, 0));
    vec4 factors, depths;
    for (int corner = 0; corner < 4; ++corner) {
        vec2 found = textureLod(second_source, v_uv + (2.0 * vec2(corner & 1, corner >> 1) - 1.0) * texel, 0.0).rg;
        factors[corner] = found.r;
        depths[corner] = found.g;
    }
    // Most of a picture is in the open, and blending into every sample is the costly part.
    if (all(greaterThan(factors, vec4(0.997)))) discard;
    float ahead = point_at(ivec2(gl_FragCoord.xy)).z;
    vec4 weights = 1.0 / max(abs(depths - ahead) / ahead * 50.0, 1.0);
    weights *= weights;
    pixel = vec4(vec3((dot(factors, weights) + 1e-4) / (dot(vec4(1.0), weights) + 1e-4)), 1.0);
}

#else

// Of the steps to the two neighbours, the one that stays on this surface.
vec3 slope(ivec2 texel, vec3 point, ivec2 way) {
    vec3 on = point_at(texel + way) - point, back = point - point_at(texel - way);
    return abs(on.z) < abs(back.z) ? on : back;
}

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy), texel = clamp(2 * cell, ivec2(1), ivec2(resolution) - 2);
    vec3 point = point_at(texel);
    pixel = vec4(1.0, min(point.z, 6e4), 0.0, 0.0);
    if (point.z >= 0.99 * far_plane) return;
    vec3 normal = normalize(cross(slope(texel, point, ivec2(0, 1)), slope(texel, point, ivec2(1, 0))));
    float a_pixel = 2.0 * half_height / resolution.y * mix(point.z, 1.0, orthographic);
    float pixels = clamp(1.0 / a_pixel, 0.018 * resolution.y, 0.09 * resolution.y), radius = pixels * a_pixel;
    float turn = float(((cell.x & 3) * 4 + (cell.y & 3) * 7) & 15) / 16.0, shade = 0.0;
    for (int index = 0; index < SAMPLES; ++index) {
        float angle = 2.0 * PI * turn + 2.39996 * float(index);
        float along = (float(index) + fract(turn * 5.0) + 0.3) / float(SAMPLES);
        vec3 way = point_at(texel + ivec2(round(vec2(cos(angle), sin(angle)) * along * pixels))) - point;
        float squared = dot(way, way) + 1e-8;
        shade += max(dot(way, normal) * inversesqrt(squared) - 0.15, 0.0) * max(1.0 - squared / (3.0 * radius * radius), 0.0);
    }
    pixel.r -= min(1.7 * shade * clearness(point) / float(SAMPLES), 0.5);
}

#endif
