#include "sky.glsl"

uniform mat3 rays; // from a place in the picture to the direction that it shows
in vec2 place;
out vec4 fragment;

void main() {
    vec3 direction = normalize(rays * vec3(place, 1.0));
    float off_sun = 1.0 - dot(direction, sun);
    float glow = 0.002 / (off_sun + 0.004) + 8.0 * (1.0 - smoothstep(0.0002, 0.0003, off_sun));
    fragment = vec4(to_screen(sky(direction) + SUNLIGHT * glow), 1.0);
}
