layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

out vec3 v_place;

void main() {
    vec4 place = gl_in[0].gl_Position;
    float radius = 0.3 * place.w;
    if (radius < 1.5 * pixel_size(place.xyz - eye)) return;
    for (int index = 0; index < 4; ++index) {
        vec2 corner = 2.0 * vec2(index & 1, index >> 1) - 1.0;
        v_place = vec3(corner, clearness(place.xyz - eye));
        gl_Position = to_clip(lifted(place.xyz + vec3(corner.x, 0.03, corner.y) * radius, 0.04));
        EmitVertex();
    }
}
