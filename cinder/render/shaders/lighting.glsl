#include "sky.glsl"

uniform sampler2DShadow shadow_map;
uniform mat4 shadow_matrices[2];
uniform vec2 shadow_metres_a_texel;
uniform float shadow_side;

const vec3 SKY_FILL = vec3(0.26, 0.33, 0.48);
const vec3 GROUND_FILL = vec3(0.22, 0.20, 0.19);

float sunlit(vec3 point, vec3 normal) {
    // Stepping out along the normal by a texel or two keeps a surface out of its own shadow.
    vec3 near = (shadow_matrices[0] * vec4(point + normal * shadow_metres_a_texel.x * 2.2, 1.0)).xyz;
    vec3 far = (shadow_matrices[1] * vec4(point + normal * shadow_metres_a_texel.y * 2.2, 1.0)).xyz;
    bool is_near = max(abs(near.x), abs(near.y)) < 0.98;
    vec3 at = (is_near ? near : far) * 0.5 + 0.5;
    at.x = (at.x + (is_near ? 0.0 : 1.0)) * 0.5;
    at.z -= 0.00003;
    vec2 reach = vec2(0.5, 1.0) * 0.6 / shadow_side;
    float lit = texture(shadow_map, at + vec3(reach.x, reach.y, 0.0)) +
                texture(shadow_map, at + vec3(-reach.x, reach.y, 0.0)) +
                texture(shadow_map, at + vec3(reach.x, -reach.y, 0.0)) +
                texture(shadow_map, at + vec3(-reach.x, -reach.y, 0.0));
    return mix(lit * 0.25, 1.0, smoothstep(0.8, 0.98, max(abs(far.x), abs(far.y))));
}

// `open` is the share of the sky that reaches the point.
vec4 shade(vec3 point, vec3 normal, vec3 albedo, float metallic, float roughness, float open, vec3 glow) {
    float distance = length(eye - point);
    vec3 view = (eye - point) / distance;
    vec3 halfway = normalize(view + sun);
    float facing_sun = max(dot(normal, sun), 0.0);
    float grazing = 1.0 - max(dot(normal, view), 0.0);
    vec3 diffuse = albedo * (1.0 - metallic);
    vec3 gloss = mix(vec3(0.04), albedo, metallic);

    // GGX, with Kelemen's visibility term and Schlick's Fresnel term.
    float alpha = max(roughness * roughness, 0.02);
    float cosine = max(dot(normal, halfway), 0.0);
    float spread = alpha / (cosine * cosine * (alpha * alpha - 1.0) + 1.0);
    float sun_dot_halfway = dot(sun, halfway);
    float slant = 1.0 - sun_dot_halfway;
    vec3 fresnel = mix(gloss, vec3(1.0), slant * slant * slant * slant * slant);
    vec3 highlight = fresnel * spread * spread / max(4.0 * sun_dot_halfway * sun_dot_halfway, 0.1);

    vec3 light = glow + (diffuse + highlight) * SUNLIGHT * facing_sun * sunlit(point, normal);
    light += open * diffuse * mix(GROUND_FILL, SKY_FILL, normal.y * 0.5 + 0.5);
    vec3 mirrored = mix(GROUND_FILL, HORIZON, smoothstep(-0.3, 0.3, reflect(-view, normal).y));
    grazing *= grazing;
    light += open * mirrored * mix(1.0 - roughness, 1.0, metallic) * (gloss + grazing * grazing * 0.5);

    float fog = smoothstep(12.0, 110.0, distance);
    return vec4(to_screen(mix(light, sky(-view), fog)), 1.0);
}
