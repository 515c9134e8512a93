// Put before every shader: what is known of the frame, and the way from light to a pixel.

layout(std140) uniform View {
    mat4 view_projection;
    vec3 view_origin;
    float cut_height;
};

layout(std140) uniform Frame {
    vec3 eye;           float orthographic;
    vec3 camera_right;  float half_width;
    vec3 camera_up;     float half_height;
    vec3 camera_back;   float line_scale;
    vec2 resolution;    float near_plane;  float far_plane;
    vec3 sun_direction; float exposure;
    vec3 sun_light;     float fog_density;
    vec3 zenith;        float stars;
    vec3 horizon;       float fog_start;
    vec3 ground;
    vec3 sky_light;
    vec3 bounce_light;
};

const float PI = 3.14159265;

// Subtracting the origin first keeps precision in levels that lie far from (0, 0, 0).
vec4 to_clip(vec3 world) {
    return view_projection * vec4(world - view_origin, 1.0);
}

// `offset` is from the eye to a point, here and everywhere.
vec3 towards_eye(vec3 offset) {
    return mix(-offset * inversesqrt(dot(offset, offset) + 1e-12), camera_back, orthographic);
}

// The height of a pixel at a point, in metres.
float pixel_size(vec3 offset) {
    return 2.0 * half_height / resolution.y * mix(abs(dot(offset, camera_back)), 1.0, orthographic);
}

// Moves a point along its line of sight, so that it wins the depth test against the surface that it lies on.
vec3 lifted(vec3 world, float metres) {
    vec3 offset = world - eye;
    return world + towards_eye(offset) * min(metres + 2.0 * pixel_size(offset), 0.5 * length(offset));
}

// Within a hundredth of a power of 2.2, and much quicker in software.
vec3 to_linear(vec3 colour) {
    return colour * colour * (0.75 + 0.25 * colour);
}

// Within a hundredth of the inverse of that.
vec3 to_display(vec3 light) {
    vec3 root = sqrt(light);
    return root * 0.975 + sqrt(root) * 0.08 - light * 0.055;
}

// How much of a point shows through the fog.
float clearness(vec3 offset) {
    float thickness = max(length(offset) - fog_start, 0.0) * fog_density;
    return exp2(-thickness * (0.15 + 0.85 * thickness));
}

// Tone mapping. Colours are untouched up to the knee, then keep their hue as they near white and pale beyond it.
// Alpha is how far past white the light was.
vec4 develop(vec3 light) {
    const float KNEE = 0.65;
    light *= exposure;
    float peak = max(max(light.r, light.g), max(light.b, 1e-6));
    float over = max(peak - KNEE, 0.0);
    float shown = min(peak, KNEE) + (1.0 - KNEE) * over / (over + 1.0 - KNEE);
    vec3 colour = mix(light * (shown / peak), vec3(shown), 0.75 * over * over / (over * over + 24.0));
    return vec4(to_display(max(colour, 0.0)), clamp((peak - 1.1) / 8.0, 0.0, 1.0));
}

// Half a step of 8-bit colour either way, which hides banding in dark gradients.
float dither(vec2 pixel) {
    return (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0;
}
