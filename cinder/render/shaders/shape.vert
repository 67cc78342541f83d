uniform mat4 view_projection;

in vec3 position;
in vec3 normal;
in vec4 row_x;
in vec4 row_y;
in vec4 row_z;
in vec4 look;

out vec3 point;
out vec3 world_normal;
out vec3 local_point; // in metres
out vec3 local_normal;
flat out vec3 half_size;
flat out vec4 paint;

void main() {
    mat3 linear = transpose(mat3(row_x.xyz, row_y.xyz, row_z.xyz));
    half_size = vec3(length(linear[0]), length(linear[1]), length(linear[2]));
    point = linear * position + vec3(row_x.w, row_y.w, row_z.w);
    world_normal = linear * (normal / (half_size * half_size));
    local_point = position * half_size;
    local_normal = normal;
    paint = look;
    gl_Position = view_projection * vec4(point, 1.0);
}
