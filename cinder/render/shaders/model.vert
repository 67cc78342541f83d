const int POSE_WIDTH = 1024;
const int MORPH_WIDTH = 8192;

uniform mat4 view_projection;
uniform sampler2D poses; // for each model, three rows a joint that lead to the world, then its morph weights
uniform int first_joint;
uniform int instance_texels; // from one instance's pose to the next
uniform sampler2D morph_deltas; // a position and a normal, for each vertex of each target
uniform ivec3 morphs;           // the first weight in `poses`, how many targets, and how many vertices

in vec3 position;
in vec3 normal;
in vec4 joints;
in vec4 weights;

out vec3 point;
out vec3 world_normal;

#ifdef VERTEX_COLORS
in vec4 vertex_color;
out vec4 tint;
#endif
#if MAPS > 0
in vec2 uv0, uv1, uv2, uv3, uv4; // one for each map that the surface has, with its transform applied
out vec2 uvs[MAPS];
#endif

vec4 texel(sampler2D data, int width, int index) {
    return texelFetch(data, ivec2(index % width, index / width), 0);
}

vec4 pose(int index) { return texel(poses, POSE_WIDTH, index + gl_InstanceID * instance_texels); }

void main() {
    vec3 morphed = position;
    vec3 morphed_normal = normal;
    for (int i = 0; i < morphs.y; ++i) {
        float weight = pose(morphs.x + i).x;
        if (weight != 0.0) {
            int index = 2 * (i * morphs.z + gl_VertexID);
            morphed += weight * texel(morph_deltas, MORPH_WIDTH, index).xyz;
            morphed_normal += weight * texel(morph_deltas, MORPH_WIDTH, index + 1).xyz;
        }
    }
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; ++i) {
        int index = first_joint + 3 * int(joints[i]);
        rows += weights[i] * mat3x4(pose(index), pose(index + 1), pose(index + 2));
    }
    point = vec4(morphed, 1.0) * rows;
    gl_Position = view_projection * vec4(point, 1.0);

    // The cofactors are the inverse transpose times the determinant, so only its sign is left to undo.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    vec3 turned = morphed_normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    world_normal = turned * inversesqrt(dot(turned, turned) + 1e-37) * (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0);

#ifdef VERTEX_COLORS
    tint = vertex_color;
#endif
#if MAPS > 0
    vec2 given[5] = vec2[](uv0, uv1, uv2, uv3, uv4);
    for (int i = 0; i < MAPS; ++i)
        uvs[i] = given[i];
#endif
}
