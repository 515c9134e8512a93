uniform float opacity;

in vec4 v_colour;
out vec4 pixel;

void main() {
    pixel = vec4(v_colour.rgb, 1.0) * v_colour.a * opacity;
}
