uniform sampler2D depths;
uniform vec2 reach;
in vec2 place;
out vec4 fragment;

float covered(vec2 at) { return float(texture(depths, at).r < 1.0); }

void main() {
    vec2 at = place * 0.5 + 0.5;
    float around = 0.0;
    for (int i = 0; i < 8; i++) {
        float angle = float(i) * 0.7853982;
        around += covered(at + reach * vec2(cos(angle), sin(angle)));
    }
    // A faint wash inside shows a selection whose edges are all out of sight, such as the ground.
    fragment = vec4(1.0, 0.8, 0.25, covered(at) > 0.5 ? 0.07 : min(around * 0.6, 1.0));
}
