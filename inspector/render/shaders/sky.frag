in vec2 v_uv;
out vec4 pixel;

// At most one star in each cell of a lattice round the viewer.
float star(vec3 way) {
    vec3 place = way * 70.0, cell = floor(place);
    vec3 random = fract(cell * vec3(0.1371, 0.2913, 0.4177) + cell.yzx * 0.7317);
    random = fract(random * (dot(random, random.zxy + 17.3) + 5.1));
    float size = max(0.05, 140.0 * half_height / resolution.y);
    float spot = max(1.0 - length(place - cell - 0.25 - 0.5 * random) / size, 0.0);
    return spot * spot * random.x * random.x * step(0.6, random.y) * min(0.12 / size, 1.0);
}

void main() {
    vec2 aside = (2.0 * v_uv - 1.0) * vec2(half_width, half_height) * (1.0 - orthographic);
    vec3 way = normalize(aside.x * camera_right + aside.y * camera_up - camera_back);
    float low = 1.0 - abs(way.y), haze = low * low * low * low;
    vec3 light = way.y > 0.0 ? mix(zenith, horizon, haze) : mix(ground, horizon, haze * haze);
    float from_sun = 1.0 - dot(way, sun_direction);
    light += sun_light * (12.0 * (1.0 - smoothstep(0.00025, 0.00032, from_sun)) + 0.3 / (1.0 + 300.0 * from_sun));
#ifdef STARS
    light += 1.5 * stars * star(way) * smoothstep(0.02, 0.3, way.y);
#endif
    pixel = develop(light);
    pixel.rgb += dither(gl_FragCoord.xy);
}
