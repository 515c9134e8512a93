// A particle becomes a strip that faces the camera: a round cap, the streak if there is one, and another cap.
layout(points) in;
layout(triangle_strip, max_vertices = 8) out;

in Particle {
    vec4 place;
    vec4 colour;
    vec4 streak;
} particles[];

out vec4 v_colour;
out vec3 v_place;

void rung(vec3 centre, vec3 along, vec3 across, float end) {
    // Anything thinner than a pixel or two would flicker, so it is drawn that wide, and fainter.
    float wanted = max(0.5 * particles[0].place.w, 0.0), radius = max(wanted, 1.2 * pixel_size(centre - eye));
    for (float side = -1.0; side < 2.0; side += 2.0) {
        v_colour = vec4(particles[0].colour.rgb, particles[0].colour.a * wanted / radius);
        v_place = vec3(end, side, particles[0].streak.w);
        gl_Position = to_clip(lifted(centre + (along * end + across * side) * radius, 0.5 * radius));
        EmitVertex();
    }
}

void main() {
    vec3 start = particles[0].place.xyz, run = particles[0].streak.xyz;
    if (start.y > cut_height + 2.0) return;
    vec3 view = towards_eye(start - eye), across = cross(view, run);
    bool streaks = dot(across, across) > 1e-10;
    across = streaks ? normalize(across) : camera_up;
    vec3 along = streaks ? cross(across, view) : camera_right;
    rung(start, along, across, -1.0);
    if (streaks) {
        rung(start, along, across, 0.0);
        rung(start + run, along, across, 0.0);
    }
    rung(streaks ? start + run : start, along, across, 1.0);
}
