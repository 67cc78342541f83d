// What shape.vert hands on.
in vec3 point;
in vec3 world_normal;
in vec3 local_point;
in vec3 local_normal;
flat in vec3 half_size;
flat in vec4 paint;

// The two axes that lie along the surface here.
vec2 along_surface(vec3 value) {
    vec3 facing = abs(local_normal);
    return facing.y >= max(facing.x, facing.z) ? value.xz : (facing.x > facing.z ? value.zy : value.xy);
}

// How much of this pixel is covered by lines of that width, one to each unit. Far away they fade, not shimmer.
float lines(vec2 at, float width) {
    vec2 blur = fwidth(at) + 1e-6;
    vec2 drawn = max(vec2(width), blur);
    vec2 cover = clamp((drawn * 0.5 - abs(fract(at + 0.5) - 0.5)) / blur + 0.5, 0.0, 1.0) * width / drawn;
    cover = mix(cover, vec2(width), clamp(blur * 2.0 - 0.5, 0.0, 1.0));
    return max(cover.x, cover.y);
}
