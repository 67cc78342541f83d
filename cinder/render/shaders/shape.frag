#include "lighting.glsl"
#include "shape.glsl"

out vec4 fragment;

float grid(vec2 at) {
    vec2 blur = fwidth(at) + 1e-6;
    vec2 wave = clamp((abs(fract(at * 0.5 - 0.25) - 0.5) * 2.0 - 0.5) / blur * 2.0, -1.0, 1.0);
    float checker = wave.x * wave.y * (1.0 - clamp(max(blur.x, blur.y), 0.0, 1.0));
    return (1.0 + 0.045 * checker) * (1.0 + 0.5 * lines(at, 0.016) + 0.12 * lines(at * 4.0, 0.03));
}

float crate(vec2 at, vec2 half_face) {
    vec2 inset = 1.0 - abs(at / half_face);
    float edge = min(inset.x, inset.y);
    float blur = fwidth(edge) + 1e-6;
    float frame = clamp((0.24 - edge) / blur + 0.5, 0.0, 1.0);
    float planks = 0.80 - 0.45 * lines(vec2(0.5, at.y / half_face.y * 2.63), 0.07);
    float shadow_of_frame = mix(0.55, 1.0, smoothstep(0.24, 0.34, edge));
    return mix(planks * shadow_of_frame, 1.05, frame);
}

void main() {
    vec2 at = along_surface(local_point);
    // Both are worked out for every pixel, since derivatives are undefined inside a branch.
    float gridded = grid(at + along_surface(half_size)); // from a corner, so that it measures the piece
    float boarded = crate(at, along_surface(half_size));
    float pattern = paint.w > 1.5 ? boarded : (paint.w > 0.5 ? gridded : 1.0);
    float roughness = paint.w > 0.5 ? 0.85 : 0.42;
    fragment = shade(point, normalize(world_normal), paint.rgb * pattern, 0.0, roughness, 1.0, vec3(0.0));
}
