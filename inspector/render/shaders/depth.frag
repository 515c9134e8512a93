#include "material.glsl"

void main() {
#ifdef MASK
    surface_colour();
#endif
}
