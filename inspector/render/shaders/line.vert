in vec3 position;
in vec4 colour;
in float width;

out End {
    vec4 colour;
    float radius;
    float below_cut;
} end;

void main() {
    end.colour = colour;
    end.radius = 0.5 * width * line_scale;
    end.below_cut = cut_height - position.y;
    gl_Position = to_clip(lifted(position, 0.03 + 2.0 * end.radius * pixel_size(position - eye)));
}
