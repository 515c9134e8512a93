in vec3 v_place;
out vec4 pixel;

void main() {
    float inside = max(1.0 - dot(v_place.xy, v_place.xy), 0.0);
    pixel = vec4(0.0, 0.0, 0.0, 0.42 * inside * inside * v_place.z);
}
