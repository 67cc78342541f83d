#include "lighting.glsl"

uniform vec3 color;
uniform float metallic;
uniform float roughness;

in vec3 point;
in vec3 world_normal;
out vec4 fragment;

void main() { fragment = shade(point, normalize(world_normal), color, metallic, roughness); }
