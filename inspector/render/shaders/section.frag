out vec4 pixel;

void main() {
    pixel = vec4(0.16, 0.18, 0.22, 0.0);
}
