const int TEXTURE_WIDTH = 1024;
const int MOST_ACTIVE_MORPHS = 16;

uniform mat4 view_projection;
uniform mat4 transform;
uniform sampler2D palette;      // three rows for each joint
uniform sampler2D morph_deltas; // a position and a normal, for each vertex of each target
uniform int morph_count;
uniform int morph_starts[MOST_ACTIVE_MORPHS];
uniform float morph_weights[MOST_ACTIVE_MORPHS];

in vec3 position;
in vec3 normal;
in vec4 joints;
in vec4 weights;

out vec3 point;
out vec3 world_normal;

vec4 texel(sampler2D data, int index) {
    return texelFetch(data, ivec2(index % TEXTURE_WIDTH, index / TEXTURE_WIDTH), 0);
}

void main() {
    vec3 morphed = position;
    vec3 morphed_normal = normal;
    for (int i = 0; i < morph_count; ++i) {
        int index = 2 * (morph_starts[i] + gl_VertexID);
        morphed += morph_weights[i] * texel(morph_deltas, index).xyz;
        morphed_normal += morph_weights[i] * texel(morph_deltas, index + 1).xyz;
    }
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; ++i) {
        int index = 3 * int(joints[i]);
        rows += weights[i] * mat3x4(texel(palette, index), texel(palette, index + 1), texel(palette, index + 2));
    }
    point = (transform * vec4(vec4(morphed, 1.0) * rows, 1.0)).xyz;
    world_normal = mat3(transform) * (vec4(morphed_normal, 0.0) * rows);
    gl_Position = view_projection * vec4(point, 1.0);
}
