#include "anim/channels.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace cinder::anim {
namespace {

// The kernel's corrected nlerp stays within 1e-5 of slerp across a turn of this many radians.
constexpr double kWidestTurn = 0.5;
constexpr size_t kLayoutWidth = 5;

double dot(const double* a, const double* b) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

// Makes each key a unit quaternion that blends with the one before by the short arc.
void mend_rotations(double* keys, size_t count) {
    bool negated = false;
    for (double* key = keys; key < keys + 4 * count; key += 4) {
        const double length = std::sqrt(dot(key, key));
        for (size_t i = 0; i < 4; ++i)
            key[i] = length > 1e-12 ? key[i] / length : double(i == 3);
        const double along = key == keys ? 0 : dot(key, key - 4);
        if (along != 0)
            negated = along < 0;
        if (negated)
            std::transform(key, key + 4, key, std::negate());
    }
}

Column<float> distinct(std::vector<float> times) {
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return {std::move(times)};
}

} // namespace

Channels::Channels(Ints layout, Floats keys, Doubles values)
    : keys_(keys.begin(), keys.end()), values_(values.begin(), values.end()) {
    require(layout.size() % kLayoutWidth == 0, "each channel needs five numbers");
    size_t key = 0, value = 0;
    for (size_t at = 0; at < layout.size(); at += kLayoutWidth) {
        const Ints given = layout.subspan(at, kLayoutWidth);
        const bool is_rotation = given[4];
        require(given[0] >= 0 && given[1] >= 0 && given[2] > 0 && uint32_t(given[3]) < 3 &&
                    (!is_rotation || given[1] == 4),
                "a channel needs a column, a width, keys and an interpolation");
        const auto interpolation = Interpolation(given[3]);
        const Channel channel{size_t(given[0]),
                              size_t(given[1]),
                              key,
                              size_t(given[2]),
                              value,
                              interpolation,
                              is_rotation && interpolation == Interpolation::linear};
        key += channel.keys;
        value += channel.keys * channel.width * (interpolation == Interpolation::cubic ? 3 : 1);
        require(key <= keys_.size() && value <= values_.size(), "a channel lacks some of its keys");
        if (is_rotation && interpolation != Interpolation::cubic)
            mend_rotations(&values_[channel.first_value], channel.keys);
        if (channel.width > 0)
            channels_.push_back(channel);
    }
}

Column<float> Channels::sample_times() const {
    // Channels on the same keys share their extra ones, so the widest turn among them decides.
    const auto by_times = [](Floats a, Floats b) { return std::ranges::lexicographical_compare(a, b); };
    std::map<Floats, std::vector<double>, decltype(by_times)> least_cosines;
    for (const Channel& channel : channels_) {
        auto& cosines = least_cosines.try_emplace(keys_of(channel), channel.keys - 1, 1.0).first->second;
        for (size_t i = 0; channel.slerps && i < cosines.size(); ++i)
            cosines[i] = std::min(cosines[i], dot(row(channel, i), row(channel, i + 1)));
    }
    std::vector<float> times;
    for (const auto& [keys, cosines] : least_cosines) {
        times.insert(times.end(), keys.begin(), keys.end());
        for (size_t i = 0; i < cosines.size(); ++i) {
            const double pieces = std::ceil(2 * std::acos(cosines[i]) / kWidestTurn);
            for (double piece = 1; piece < pieces; ++piece)
                times.push_back(float(piece * ((double(keys[i + 1]) - keys[i]) / pieces) + keys[i]));
        }
    }
    return distinct(std::move(times));
}

Column<float> Channels::jump_times() const {
    std::vector<float> times;
    for (const Channel& channel : channels_) {
        const Floats keys = keys_of(channel);
        for (size_t i = 1; i < keys.size(); ++i)
            if (channel.interpolation == Interpolation::step
                    ? !std::equal(row(channel, i - 1), row(channel, i), row(channel, i))
                    : keys[i] == keys[i - 1])
                times.push_back(keys[i]);
    }
    return distinct(std::move(times));
}

Column<double> Channels::evaluate(Floats rest, Doubles times, bool split_jumps) const {
    // Exporters key every property of every bone, so most channels never change.
    std::vector<double> still(rest.begin(), rest.end());
    std::vector<const Channel*> moving;
    for (const Channel& channel : channels_) {
        require(channel.column + channel.width <= rest.size(), "a channel reaches past the end of the pose");
        if (channel.interpolation != Interpolation::cubic &&
            std::equal(row(channel, 0), row(channel, channel.keys - 1), row(channel, 0) + channel.width))
            std::copy_n(row(channel, 0), channel.width, &still[channel.column]);
        else
            moving.push_back(&channel);
    }
    Column<double> poses;
    poses.reserve(times.size() * rest.size());
    for (size_t i = 0; i < times.size(); ++i) {
        poses.values.insert(poses.values.end(), still.begin(), still.end());
        const bool just_before = split_jumps && i + 1 < times.size() && times[i + 1] == times[i];
        for (const Channel* channel : moving)
            value_at(*channel, times[i], just_before, &poses.values[i * rest.size() + channel->column]);
    }
    return poses;
}

void Channels::value_at(const Channel& channel, double time, bool just_before, double* out) const {
    const Floats keys = keys_of(channel);
    const auto is_past = [&](float key) { return just_before ? key < time : key <= time; };
    const size_t after = std::ranges::partition_point(keys, is_past) - keys.begin();
    const size_t first = after ? after - 1 : 0, second = std::min(after, keys.size() - 1);
    const double span = double(keys[second]) - keys[first], t = span > 0 ? (time - keys[first]) / span : 0;
    if (channel.interpolation == Interpolation::cubic) {
        const double t2 = t * t, t3 = t2 * t;
        for (size_t i = 0; i < channel.width; ++i)
            out[i] = (2 * t3 - 3 * t2 + 1) * row(channel, 3 * first + 1)[i] +
                     (t3 - 2 * t2 + t) * span * row(channel, 3 * first + 2)[i] +
                     (3 * t2 - 2 * t3) * row(channel, 3 * second + 1)[i] +
                     (t3 - t2) * span * row(channel, 3 * second)[i];
        return;
    }
    const double *a = row(channel, first), *b = row(channel, second);
    if (t == 0 || channel.interpolation == Interpolation::step || std::equal(a, a + channel.width, b)) {
        std::copy_n(a, channel.width, out);
    } else if (channel.slerps) {
        // Below this angle slerp is a straight line to any precision, and its divisor would vanish.
        const double angle = std::max(std::acos(std::min(dot(a, b), 1.0)), 1e-8);
        const double of_a = std::sin((1 - t) * angle), of_b = std::sin(t * angle), whole = std::sin(angle);
        for (size_t i = 0; i < 4; ++i)
            out[i] = (of_a * a[i] + of_b * b[i]) / whole;
    } else {
        for (size_t i = 0; i < channel.width; ++i)
            out[i] = a[i] + t * (b[i] - a[i]);
    }
}

} // namespace cinder::anim
