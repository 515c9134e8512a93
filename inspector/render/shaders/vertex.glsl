// What every lit vertex shader hands on.

// The depth pass and the colour pass must agree to the last bit.
invariant gl_Position;

out vec3 v_offset;
out vec3 v_normal;
out vec4 v_uv;
out vec4 v_colour;
out vec4 v_glow;

// `colour` is linear. `glow` is light to add, and in w how strongly the surface shines in its own colour.
void emit(vec3 world, vec3 normal, vec4 uv, vec4 colour, vec4 glow) {
    v_offset = world - eye;
    v_normal = normal;
    v_uv = uv;
    v_colour = colour;
    v_glow = glow;
    gl_Position = to_clip(world);
    gl_ClipDistance[0] = cut_height - world.y;
}

// Moves a vertex by the top three rows of a matrix. Cofactors keep normals true under uneven scale.
void emit_moved(vec4 x, vec4 y, vec4 z, vec3 position, vec3 normal, vec4 uv, vec4 colour, vec4 glow) {
    vec3 turned = normal * mat3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
    emit(vec4(position, 1.0) * mat3x4(x, y, z), turned * inversesqrt(dot(turned, turned) + 1e-30), uv, colour, glow);
}
