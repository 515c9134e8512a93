// A line becomes a quad on the screen, since core OpenGL draws none wider than a pixel.
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

in End {
    vec4 colour;
    float radius;
    float below_cut;
} ends[];

out vec4 v_colour;
// Pixels along and across the line, its length and its radius.
out vec4 v_place;

void corner(vec3 screen, vec2 aside, vec4 colour, vec4 place, float below_cut) {
    v_colour = colour;
    v_place = place;
    gl_Position = vec4(screen.xy + 2.0 * aside / resolution, screen.z, 1.0);
    gl_ClipDistance[0] = below_cut;
    EmitVertex();
}

void main() {
    vec4 a = gl_in[0].gl_Position, b = gl_in[1].gl_Position;
    float front_a = a.z + a.w, front_b = b.z + b.w;
    if (front_a <= 0.0 && front_b <= 0.0) return;
    // An end behind the camera would project to the wrong side, so the line stops at the near plane.
    vec4 crossing = mix(a, b, front_a / (front_a - front_b));
    a = front_a < 0.0 ? crossing : a;
    b = front_b < 0.0 ? crossing : b;
    vec3 start = a.xyz / a.w, finish = b.xyz / b.w;
    vec2 run = 0.5 * (finish.xy - start.xy) * resolution;
    float size = length(run), radius = ends[0].radius, reach = radius + 0.5;
    vec2 along = (size > 1e-4 ? run / size : vec2(1.0, 0.0)) * reach, across = vec2(-along.y, along.x);
    corner(start, -along - across, ends[0].colour, vec4(-reach, -reach, size, radius), ends[0].below_cut);
    corner(start, -along + across, ends[0].colour, vec4(-reach, reach, size, radius), ends[0].below_cut);
    corner(finish, along - across, ends[1].colour, vec4(size + reach, -reach, size, radius), ends[1].below_cut);
    corner(finish, along + across, ends[1].colour, vec4(size + reach, reach, size, radius), ends[1].below_cut);
}
