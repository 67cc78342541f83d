uniform vec3 eye;
uniform vec3 sun;
uniform float opacity;

in vec3 point;
in vec3 world_normal;
out vec4 fragment;

const vec3 BODY = vec3(0.05, 0.72, 0.86);
const vec3 RIM = vec3(0.62, 0.98, 1.0);

void main() {
    // From the triangle itself, since a mesh may have no normals. Its own are smoother where it has them.
    vec3 normal = normalize(cross(dFdx(point), dFdy(point)));
    if (dot(world_normal, world_normal) > 0.25)
        normal = normalize(world_normal);
    float rim = 1.0 - abs(dot(normal, normalize(eye - point)));
    rim *= rim;
    fragment = vec4(mix(BODY * (0.85 + 0.25 * dot(normal, sun)), RIM, rim), opacity * (0.45 + 0.5 * rim));
}
