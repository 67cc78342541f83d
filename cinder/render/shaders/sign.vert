uniform mat4 view_projection;
uniform vec3 centre;
uniform vec3 right;
uniform vec3 up;
uniform float aspect;

out vec2 place;

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    gl_Position = view_projection * vec4(centre + right * place.x * aspect + up * place.y, 1.0);
}
