uniform sampler2D ink;
uniform float aspect;
uniform float opacity;

in vec2 place;
out vec4 fragment;

void main() {
    const float CORNER = 0.25;
    vec2 past_corner = abs(place) * vec2(aspect, 1.0) - (vec2(aspect, 1.0) * 0.5 - CORNER);
    float outside = length(max(past_corner, 0.0)) - CORNER;
    float plate = clamp(-outside / (fwidth(outside) + 1e-6), 0.0, 1.0);
    float text = texture(ink, vec2(place.x + 0.5, 0.5 - place.y), -0.6).r;
    fragment = vec4(mix(vec3(0.09, 0.10, 0.12), vec3(1.0), text), plate * mix(0.8, 1.0, text) * opacity);
}
