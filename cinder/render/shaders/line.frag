uniform float opacity;

in vec3 tint;
out vec4 fragment;

void main() { fragment = vec4(tint, opacity); }
