uniform float opacity;

in vec4 v_colour;
in vec4 v_place;
out vec4 pixel;

void main() {
    float away = length(vec2(v_place.x - clamp(v_place.x, 0.0, v_place.z), v_place.y));
    float covered = clamp(v_place.w + 0.5 - away, 0.0, min(2.0 * v_place.w, 1.0));
    pixel = vec4(v_colour.rgb, 1.0) * v_colour.a * opacity * covered;
}
