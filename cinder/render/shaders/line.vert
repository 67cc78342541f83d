uniform mat4 view_projection;
uniform vec3 eye;

in vec3 position;
in vec3 color;
out vec3 tint;

void main() {
    tint = color;
    // A little toward the eye, so that an outline wins over the surface that it lies on.
    gl_Position = view_projection * vec4(mix(position, eye, 0.004), 1.0);
}
