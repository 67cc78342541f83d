// A flat colour with a line at each metre, or with a crate's planks, by which speed can be judged.
shader_type spatial;

uniform vec4 color : source_color = vec4(0.6, 0.63, 0.66, 1.0);
uniform float spacing = 1.0;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = VERTEX;
	facing = NORMAL;
}

void fragment() {
	vec3 cells = place / spacing;
	vec3 blur = fwidth(cells) + 0.0001;
	vec3 lines = 1.0 - smoothstep(vec3(0.01), 0.01 + blur, abs(fract(cells + 0.5) - 0.5));
	// No lines across the axis that the surface faces, and none where they would shimmer.
	lines *= step(abs(normalize(facing)), vec3(0.7)) * (1.0 - smoothstep(0.02, 0.3, blur));
	ALBEDO = color.rgb * (1.0 - 0.3 * max(lines.x, max(lines.y, lines.z)));
	ROUGHNESS = 0.85;
}
