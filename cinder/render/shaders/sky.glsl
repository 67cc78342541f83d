// The sky, and the last step from light to screen colour.
uniform vec3 eye;
uniform vec3 sun;

const vec3 ZENITH = vec3(0.10, 0.27, 0.68);
const vec3 HORIZON = vec3(0.62, 0.74, 0.90);
const vec3 SUNLIGHT = vec3(1.0, 0.91, 0.78) * 1.4;

vec3 sky(vec3 direction) {
    float haze = 1.0 - max(direction.y, 0.0);
    haze *= haze;
    haze *= haze;
    return mix(ZENITH, HORIZON, haze * haze * 0.45 + haze * 0.55);
}

vec3 to_screen(vec3 light) {
    // Straight up to a knee and rolled off above it, so that authored colours come through unchanged.
    vec3 over = max(light - 0.7, 0.0);
    vec3 mapped = light - over + over / (1.0 + over / 0.3);
    // Within a step of sRGB's curve, without a pow() for a software renderer to pay for.
    vec3 root = sqrt(mapped);
    return root * (1.05 - 0.05 * root) + 0.22 * root * (1.0 - root) * (1.0 - root);
}
