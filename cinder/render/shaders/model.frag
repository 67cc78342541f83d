#include "lighting.glsl"
#include "surface.glsl"

uniform float metallic;
uniform float roughness;
uniform vec3 emissive;
uniform float normal_scale;
uniform float occlusion_strength;
uniform bool blended;

in vec3 point;
in vec3 world_normal;
out vec4 fragment;

vec3 unit(vec3 vector) { return vector * inversesqrt(dot(vector, vector) + 1e-37); }

vec3 surface_normal() {
    float side = gl_FrontFacing ? 1.0 : -1.0;
#ifdef FLAT
    vec3 normal = unit(cross(dFdx(point), dFdy(point))) * side;
#else
    vec3 normal = unit(world_normal);
#endif
#ifdef NORMAL_MAP
    // The tangents come from how the coordinates change across the pixel, so they follow skin and morphs.
    vec2 across = dFdx(uvs[NORMAL_MAP]), up = dFdy(uvs[NORMAL_MAP]);
    float turn = sign(across.x * up.y - up.x * across.y);
    vec3 along_u = (dFdx(point) * up.y - dFdy(point) * across.y) * turn;
    vec3 against_v = (dFdx(point) * up.x - dFdy(point) * across.x) * turn;
    vec3 tangent = unit(along_u - normal * dot(normal, along_u));
    vec3 bitangent = cross(normal, tangent);
    bitangent *= sign(dot(bitangent, against_v));
    vec3 bump = (MAP(NORMAL_MAP).xyz * 2.0 - 1.0) * vec3(normal_scale, normal_scale, 1.0);
    normal = unit(mat3(tangent, bitangent, normal) * bump);
#endif
    return normal * side;
}

void main() {
    vec4 base = base_color();
#ifdef UNLIT
    vec3 curved = 1.055 * pow(max(base.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
    fragment.rgb = mix(12.92 * base.rgb, curved, step(0.0031308, base.rgb));
#else
    vec2 finish = vec2(metallic, roughness);
    vec3 glow = emissive;
    float open = 1.0;
#ifdef METAL_ROUGHNESS_MAP
    finish *= MAP(METAL_ROUGHNESS_MAP).bg;
#endif
#ifdef EMISSIVE_MAP
    glow *= MAP(EMISSIVE_MAP).rgb;
#endif
#ifdef OCCLUSION_MAP
    open = mix(1.0, MAP(OCCLUSION_MAP).r, occlusion_strength);
#endif
    fragment.rgb = shade(point, surface_normal(), base.rgb, finish.x, finish.y, open, glow).rgb;
#endif
    fragment.a = blended ? base.a : 1.0;
    cut_out(base.a);
}
