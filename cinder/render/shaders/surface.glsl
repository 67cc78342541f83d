// A surface's colour and coverage. Each NAME_MAP that is defined is that map's place among the surface's.
uniform vec4 color;

#ifdef VERTEX_COLORS
in vec4 tint;
#endif
#if MAPS > 0
uniform sampler2D maps[MAPS];
in vec2 uvs[MAPS];
#ifdef MIRRORED_REPEAT
// moderngl cannot ask OpenGL for this kind of wrapping.
uniform vec2 mirrored[MAPS];
#define MAP(i) texture(maps[i], mix(uvs[i], 1.0 - abs(mod(uvs[i], 2.0) - 1.0), mirrored[i]))
#else
#define MAP(i) texture(maps[i], uvs[i])
#endif
#endif
#ifdef CUT_OUT
uniform vec2 alpha_range;
#endif

vec4 base_color() {
    vec4 base = color;
#ifdef VERTEX_COLORS
    base *= tint;
#endif
#ifdef COLOR_MAP
    base *= MAP(COLOR_MAP);
#endif
    return base;
}

// Called last, since derivatives are undefined once a neighbour has been discarded.
void cut_out(float alpha) {
#ifdef CUT_OUT
    if (alpha < alpha_range.x || alpha >= alpha_range.y)
        discard;
#endif
}
