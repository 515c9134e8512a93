// A small blur, used both to halve and to double. With EXTRACT it first turns the scene's alpha back into light.

uniform sampler2D source;

in vec2 v_uv;
out vec4 pixel;

vec3 light_at(float x, float y) {
    vec4 texel = texture(source, v_uv + vec2(x, y) / vec2(textureSize(source, 0)));
#ifdef EXTRACT
    // Tone mapping paled the colour, so squaring it brings the hue back.
    vec3 colour = to_linear(texel.rgb);
    return colour * colour * texel.a * 8.0;
#else
    return texel.rgb;
#endif
}

void main() {
    vec3 corners = light_at(-1.0, -1.0) + light_at(1.0, -1.0) + light_at(-1.0, 1.0) + light_at(1.0, 1.0);
    pixel = vec4(light_at(0.0, 0.0) / 3.0 + corners / 6.0, 1.0);
}
