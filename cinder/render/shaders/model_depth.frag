#include "surface.glsl"

void main() { cut_out(base_color().a); }
