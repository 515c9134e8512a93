// A glTF character. _skinned/packing.py describes the table, and _characters.py each copy's row.
#include "vertex.glsl"

uniform sampler2D vertex_table;

in vec3 position;
in vec3 normal;
in vec4 uv;
in vec4 colour;
in vec4 joints;  // each one's first column
in vec4 shares;
in vec3 extra;   // first morph texel, number of targets, share of the legs

in vec4 place;
in vec4 motion;
in vec4 paint;
in vec4 state;

const int IDLE = 0, WALK = 1, RUN = 2, ATTACK = 3, DEATH = 4, PACING = 5;

vec4 header(int column) {
    return texelFetch(vertex_table, ivec2(column, 0), 0);
}

float row_of(int role, float progress) {
    vec4 clip = header(role);
    return clip.x + clip.y * (role < ATTACK ? fract(progress + clip.z) : progress);
}

// Three clips at once: two neighbouring gaits, and an attack or a death laid over them.
struct Blend {
    vec3 rows, shares;
};

Blend read_blend() {
    vec3 pacing = header(PACING).xyz;
    float speed = abs(motion.w) / max(place.w, 1e-6), stride = 4.0 * fract(state.w);
    bool brisk = speed > pacing.y;
    float faster = clamp(brisk ? (speed - pacing.y) / (pacing.z - pacing.y) : speed / pacing.x, 0.0, 1.0);
    int slower = brisk ? WALK : IDLE, action = int(state.x + 0.5);
    float progress = clamp(motion.z, 0.0, 1.0), over = 0.0;
    if (action == DEATH) {
        over = smoothstep(0.0, min(0.15 / header(DEATH).w, 0.5), progress);
    } else if (action == ATTACK) {
        float walking = brisk ? 1.0 : faster;
        over = smoothstep(0.0, 0.12, progress) * (1.0 - smoothstep(0.82, 1.0, progress)) * (1.0 - walking * extra.z);
    }
    vec3 rows = vec3(row_of(slower, stride), row_of(slower + 1, stride), row_of(max(action, ATTACK), progress));
    return Blend(rows, vec3(vec2(1.0 - faster, faster) * (1.0 - over), over));
}

// The texture's filter blends between frames. That is four reads, which a processor cannot spare.
vec4 read(float column, float row) {
#ifdef WHOLE_FRAMES
    return texelFetch(vertex_table, ivec2(column, row + 0.5), 0);
#else
    return textureLod(vertex_table, (vec2(column, row) + 0.5) / vec2(textureSize(vertex_table, 0)), 0.0);
#endif
}

vec4 morph_texel(int index) {
    int width = textureSize(vertex_table, 0).x;
    return texelFetch(vertex_table, ivec2(index % width, index / width), 0);
}

// Clips with no share go last, so that the loop over them usually runs once.
Blend compacted(Blend blend) {
    for (int turn = 0; turn < 2; turn++) {
        if (blend.shares.x <= 0.0) blend = Blend(blend.rows.yzx, blend.shares.yzx);
    }
    return blend.shares.y <= 0.0 ? Blend(blend.rows.xzy, blend.shares.xzy) : blend;
}

void main() {
    Blend blend = read_blend();
    vec3 point = position, outward = normal;
    vec4 x = vec4(0.0), y = x, z = x;
    for (Blend left = compacted(blend); left.shares.x > 0.0; left = Blend(left.rows.yzx, vec3(left.shares.yz, 0.0))) {
        float row = left.rows.x;
#ifdef MORPHS
        for (int target = 0; target < int(extra.y); target++) {
            vec4 offset = morph_texel(int(extra.x) + 2 * target);
            float weight = left.shares.x * read(offset.w, row).x;
            point += weight * offset.xyz;
            outward += weight * morph_texel(int(extra.x) + 2 * target + 1).xyz;
        }
#endif
        vec4 columns = joints;
        for (vec4 weights = left.shares.x * shares; weights.x > 0.0; weights = vec4(weights.yzw, 0.0)) {
            x += weights.x * read(columns.x, row);
            y += weights.x * read(columns.x + 1.0, row);
            z += weights.x * read(columns.x + 2.0, row);
            columns = columns.yzwx;
        }
    }
    // Cofactors turn a mirrored part's normals inside out. They also shrink with a model made in centimetres.
    outward *= (dot(x.xyz, cross(y.xyz, z.xyz)) < 0.0 ? -1.0 : 1.0) / max(dot(y.xyz, y.xyz), 1e-20);

    float crouch = clamp(state.y, 0.0, 1.0) * (state.x > 3.5 ? 1.0 - blend.shares.z : 1.0);
    z += 0.25 * crouch * y;
    y *= 1.0 - 0.33 * crouch;
    vec2 facing = (dot(motion.xy, motion.xy) > 1e-12 ? normalize(motion.xy) : vec2(0.0, 1.0)) * place.w;
    vec3 dye = mix(vec3(1.0), 2.0 * to_linear(paint.rgb), header(PACING).w);
    emit_moved(x * facing.y + z * facing.x + vec4(0.0, 0.0, 0.0, place.x),
               y * place.w + vec4(0.0, 0.0, 0.0, place.y),
               z * facing.y - x * facing.x + vec4(0.0, 0.0, 0.0, place.z),
               point, outward, uv, colour * vec4(dye, 1.0), vec4(0.0, 0.0, 0.0, 0.3 * paint.a));
    // Whoever stands below the cut is drawn whole.
    gl_ClipDistance[0] = 1.0;
}
