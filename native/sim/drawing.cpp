#include "sim/drawing.h"

#include "common/error.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cinder::sim {
namespace {

// Of two affine matrices, of which it reads the first three rows.
template <class Out, class A, class B>
void multiply(const A* a, const B* b, Out* out) {
    for (size_t row = 0; row < 12; row += 4) {
        A sums[4] = {0, 0, 0, a[row + 3]};
        for (size_t column = 0; column < 4; ++column)
            sums[column] += a[row] * b[column] + a[row + 1] * b[4 + column] + a[row + 2] * b[8 + column];
        std::transform(sums, sums + 4, out + row, [](A sum) { return Out(sum); });
    }
}

float determinant(const float* m) {
    return m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) +
           m[2] * (m[4] * m[9] - m[5] * m[8]);
}

} // namespace

Column<double, 16> blend_bodies(Floats old_positions, Floats old_rotations, Floats positions,
                                Floats rotations, double alpha) {
    const size_t count = positions.size() / 3;
    require(old_positions.size() == 3 * count && old_rotations.size() == 4 * count &&
                rotations.size() == 4 * count,
            "give two poses for each body");
    Column<double, 16> matrices;
    matrices.reserve(count);
    for (size_t i = 0; i < count; ++i) {
        const float *a = &old_rotations[4 * i], *b = &rotations[4 * i];
        const double share = std::copysign(alpha, a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]);
        const auto turn = [&](size_t part) { return a[part] * (1 - alpha) + b[part] * share; };
        const auto at = [&](size_t axis) {
            return std::lerp(double(old_positions[3 * i + axis]), double(positions[3 * i + axis]), alpha);
        };
        const double x = turn(0), y = turn(1), z = turn(2), w = turn(3);
        const double k = 2 / (x * x + y * y + z * z + w * w);
        // clang-format off
        matrices.push({1 - k * (y * y + z * z), k * (x * y - z * w),     k * (x * z + y * w),     at(0),
                       k * (x * y + z * w),     1 - k * (x * x + z * z), k * (y * z - x * w),     at(1),
                       k * (x * z - y * w),     k * (y * z + x * w),     1 - k * (x * x + y * y), at(2),
                       0,                       0,                       0,                       1});
        // clang-format on
    }
    return matrices;
}

Column<float, 12> place_pieces(Doubles bodies, std::span<const int64_t> rows, Doubles locals) {
    require(locals.size() == 16 * rows.size(), "give one matrix for each piece");
    Column<float, 12> matrices{std::vector<float>(12 * rows.size())};
    for (size_t i = 0; i < rows.size(); ++i) {
        require(size_t(rows[i]) < bodies.size() / 16, "a piece names a body that is not there");
        multiply(&bodies[16 * size_t(rows[i])], &locals[16 * i], &matrices.values[12 * i]);
    }
    return matrices;
}

std::tuple<Column<double, 4>, Column<float>> blend_places(Doubles old_places, Doubles places, double alpha,
                                                          double farthest) {
    require(old_places.size() == places.size() && places.size() % 4 == 0,
            "give two places for each character");
    Column<double, 4> blended;
    Column<float> shares;
    for (size_t at = 0; at < places.size(); at += 4) {
        const double *now = &places[at], *old = &old_places[at];
        const double x = now[0] - old[0], y = now[1] - old[1], z = now[2] - old[2];
        const double turn = std::remainder(now[3] - old[3], 2 * std::numbers::pi);
        const double behind = std::hypot(x, y, z) <= farthest ? 1 - alpha : 0;
        blended.push({now[0] - x * behind, now[1] - y * behind, now[2] - z * behind, now[3] - turn * behind});
        shares.push(float(behind));
    }
    return {std::move(blended), std::move(shares)};
}

std::tuple<Column<float, 12>, Column<uint8_t>, bool> joints_in_world(Doubles transforms, Doubles frames,
                                                                     Floats palettes) {
    const size_t instances = transforms.size() / 16, joints = frames.size() / 16;
    require(palettes.size() == 12 * instances * joints,
            "a model's palette needs a 3x4 matrix for each joint of each instance");
    Column<float, 12> matrices{std::vector<float>(palettes.size())};
    Column<uint8_t> mirrored{std::vector<uint8_t>(instances * joints)};
    std::vector<bool> is_new(joints); // most joints have the frame of the one before
    for (size_t joint = 0; joint < joints; ++joint)
        is_new[joint] = !joint || !std::ranges::equal(frames.subspan(16 * joint, 12),
                                                      frames.subspan(16 * (joint - 1), 12));
    float frame[12] = {};
    for (size_t instance = 0, at = 0; instance < instances; ++instance)
        for (size_t joint = 0; joint < joints; ++joint, ++at) {
            if (is_new[joint])
                multiply(&transforms[16 * instance], &frames[16 * joint], frame);
            multiply(frame, &palettes[12 * at], &matrices.values[12 * at]);
            mirrored.values[at] = determinant(&matrices.values[12 * at]) < 0;
        }
    const bool finite = std::ranges::all_of(matrices.values, [](float each) { return std::isfinite(each); });
    return {std::move(matrices), std::move(mirrored), finite};
}

} // namespace cinder::sim
