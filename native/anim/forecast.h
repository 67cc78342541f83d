// Where a controller will take its character if the stick stays as it is, with nothing new in its way.
#pragma once

#include "anim/damping.h"

namespace cinder::anim {

class Forecast {
public:
    Forecast(Vec velocity, const Intent& intent)
        : velocity_(velocity), turn_(intent.turn), turn_rate_(intent.turn_rate) {
        const Vec run{intent.run[0], 0, intent.run[1]}, wanted{intent.wanted[0], 0, intent.wanted[1]};
        // A slope or a wall lets only a share of the run through, and will do the same to the change in it.
        const double speed = length(run), share = speed > 0.1 ? std::min(length(velocity) / speed, 1.0) : 1;
        change_ = (wanted - run) * share;
        seconds_ = std::max(length(wanted - run) / std::max(intent.acceleration, 1e-3), 1e-6);
        halts_ = length(wanted) < 1e-3;
    }

    Vec velocity(double time) const { return velocity_ + change_ * std::min(time / seconds_, 1.0); }
    Vec travel(double time) const {
        const double changing = std::min(time, seconds_);
        return velocity_ * time + change_ * (changing * (time - changing / 2) / seconds_);
    }
    double turn(double time) const { return std::clamp(turn_, -turn_rate_ * time, turn_rate_ * time); }
    bool rests_within(double time) const { return halts_ && seconds_ <= time; }

private:
    Vec velocity_, change_;
    double seconds_, turn_, turn_rate_;
    bool halts_;
};

} // namespace cinder::anim
