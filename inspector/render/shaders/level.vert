#include "vertex.glsl"

// Four texels for each node: the top of its matrix, and its highlight.
uniform sampler2D vertex_table;

in vec3 position;
in vec3 normal;
in vec4 uv;
in vec4 colour;
in float node;

vec4 of_node(int texel) {
    return texelFetch(vertex_table, ivec2((int(node) & 255) * 4 + texel, int(node) >> 8), 0);
}

void main() {
    emit_moved(of_node(0), of_node(1), of_node(2), position, normal, uv, colour, vec4(0.35 * of_node(3).rgb, 0.0));
}
