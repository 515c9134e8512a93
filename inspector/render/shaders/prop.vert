#include "vertex.glsl"

in vec3 position;
in vec3 normal;
in vec4 uv;
in vec4 colour;

in vec4 row_x;
in vec4 row_y;
in vec4 row_z;
in vec4 tint;
in float shine;

void main() {
    vec4 tinted = colour * vec4(to_linear(tint.rgb), tint.a);
    emit_moved(row_x, row_y, row_z, position, normal, uv, tinted, vec4(0.0, 0.0, 0.0, shine));
}
