#include "anim/travel.h"

#include <cmath>

namespace cinder::anim {
namespace {

// `a`, and then `b` from where that ends.
Travel then(const Travel& a, const Travel& b) {
    const double c = std::cos(a.yaw), s = std::sin(a.yaw);
    return {a.x + c * b.x + s * b.z, a.z - s * b.x + c * b.z, a.yaw + b.yaw};
}

Travel at_key(const ClipData& clip, size_t key) {
    return {clip.travel[3 * key], clip.travel[3 * key + 1], clip.travel[3 * key + 2]};
}

Travel at_phase(const ClipData& clip, float phase) {
    const auto [from, to, t] = keys_at(clip, clip.start() + phase * clip.duration());
    const Travel a = at_key(clip, from), b = at_key(clip, to);
    return {a.x + t * (b.x - a.x), a.z + t * (b.z - a.z), a.yaw + t * (b.yaw - a.yaw)};
}

} // namespace

Travel travel_between(const ClipData& clip, float from, float to, uint64_t laps) {
    Travel end = at_phase(clip, to);
    for (Travel lap = at_key(clip, clip.times.size() - 1); laps; laps >>= 1, lap = then(lap, lap))
        if (laps & 1)
            end = then(lap, end);
    const Travel start = at_phase(clip, from);
    return then({0, 0, -start.yaw}, {end.x - start.x, end.z - start.z, end.yaw});
}

} // namespace cinder::anim
