in vec4 place;

void main() {
    gl_Position = place;
}
