// The arithmetic of drawing a moment between two ticks. It runs in every frame, mostly on a few rows, where
// numpy would spend far longer on its calls than on the numbers. Matrices are stored row by row.
#pragma once

#include "common/column.h"

#include <cstdint>
#include <span>
#include <tuple>

namespace cinder::sim {

using Floats = std::span<const float>;
using Doubles = std::span<const double>;

// Each body's 4x4 matrix, the share `alpha` of the way from its old pose to its new one.
Column<double, 16> blend_bodies(Floats old_positions, Floats old_rotations, Floats positions,
                                Floats rotations, double alpha);
// Each piece's 3x4 matrix, from the row of its body and its own 4x4 matrix within that.
Column<float, 12> place_pieces(Doubles bodies, std::span<const int64_t> rows, Doubles locals);
// Each character's x, y, z and heading, and the share of its old pose. One that went further than `farthest`
// is shown where it arrived.
std::tuple<Column<double, 4>, Column<float>> blend_places(Doubles old_places, Doubles places, double alpha,
                                                          double farthest);
// For each joint of each instance: the 3x4 product of the instance's transform, the joint's frame and its
// matrix in the palette, and whether that mirrors. Last, whether all of it is finite.
std::tuple<Column<float, 12>, Column<uint8_t>, bool> joints_in_world(Doubles transforms, Doubles frames,
                                                                     Floats palettes);

} // namespace cinder::sim
