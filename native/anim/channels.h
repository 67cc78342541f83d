// A clip's channels as glTF defines them, each on its own keys. Cooking evaluates them into whole poses.
#pragma once

#include "anim/api.h"

namespace cinder::anim {

using Doubles = std::span<const double>;

class Channels {
public:
    // `layout` has a row for each channel: its first column in a pose, its width, its number of keys, its
    // interpolation (step, linear or cubic spline, from 0) and whether it is a rotation. `keys` and `values`
    // hold every channel's, one after another.
    Channels(Ints layout, Floats keys, Doubles values);

    // The keys, and times between them that split each wide turn.
    Column<float> sample_times() const;
    // The times at which a value jumps.
    Column<float> jump_times() const;
    // A pose for each time, with `rest` wherever no channel reaches. Of two equal times in a row, the first
    // gets the values just before a jump, if `split_jumps`. A spline's quaternions are not normalised, so
    // that they stay cubic.
    Column<double> evaluate(Floats rest, Doubles times, bool split_jumps) const;

private:
    enum class Interpolation { step, linear, cubic };

    struct Channel {
        size_t column, width, first_key, keys, first_value;
        Interpolation interpolation;
        bool slerps;
    };

    Floats keys_of(const Channel& channel) const { return {&keys_[channel.first_key], channel.keys}; }
    const double* row(const Channel& channel, size_t index) const {
        return &values_[channel.first_value + index * channel.width];
    }
    void value_at(const Channel&, double time, bool just_before, double* out) const;

    std::vector<Channel> channels_;
    std::vector<float> keys_;
    std::vector<double> values_;
};

} // namespace cinder::anim
