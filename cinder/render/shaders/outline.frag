uniform sampler2D depths;
uniform vec2 reach;
in vec2 place;
out vec4 fragment;

const vec3 GOLD = vec3(1.0, 0.8, 0.25);

float covered(vec2 at) { return float(texture(depths, at).r < 1.0); }

void main() {
    vec2 at = place * 0.5 + 0.5;
    float line = 0.0, rim = 0.0;
    for (int i = 0; i < 8; i++) {
        vec2 way = reach * vec2(cos(float(i) * 0.7853982), sin(float(i) * 0.7853982));
        line += 0.6 * covered(at + way);
        rim += 0.3 * covered(at + 1.8 * way);
    }
    // A faint wash inside shows a selection whose edges are all out of sight, such as the ground, and a
    // dark rim shows the line against its own colour.
    vec4 outside = mix(vec4(0.0, 0.0, 0.0, min(rim, 0.7)), vec4(GOLD, 1.0), min(line, 1.0));
    fragment = covered(at) > 0.5 ? vec4(GOLD, 0.07) : outside;
}
