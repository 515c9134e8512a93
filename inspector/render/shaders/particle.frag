in vec4 v_colour;
in vec3 v_place;
out vec4 pixel;

void main() {
    float inside = max(1.0 - dot(v_place.xy, v_place.xy), 0.0), glow = v_place.z;
    float cover = v_colour.a * inside * inside;
    // What glows is added to the picture: white hot in the middle, with alpha for the bloom.
    float heat = glow * cover * inside;
    vec4 added = vec4(1.0 - exp2(-1.8 * heat * (v_colour.rgb * v_colour.rgb + 0.02 * heat)), heat / 10.0);
    pixel = glow > 0.0 ? added : vec4(v_colour.rgb, 1.0) * v_colour.a * inside * inside * (3.0 - 2.0 * inside);
}
