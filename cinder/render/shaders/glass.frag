#include "sky.glsl"
#include "shape.glsl"

out vec4 fragment;

void main() {
    float mesh = lines(along_surface(local_point) * 2.0, 0.04);
    fragment = vec4(to_screen(paint.rgb), 0.16 + 0.45 * mesh);
}
