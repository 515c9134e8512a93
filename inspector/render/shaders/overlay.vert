in vec3 position;
in vec4 colour;
out vec4 v_colour;

void main() {
    v_colour = colour;
    gl_Position = to_clip(lifted(position, 0.02));
    gl_ClipDistance[0] = cut_height - position.y;
}
