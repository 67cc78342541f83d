#include "anim/matching.h"

#include "anim/travel.h"

#include <algorithm>
#include <cmath>

namespace cinder::anim {
namespace {

constexpr float kSamplesASecond = 60;
constexpr float kSway = 0.06f;      // of a clip's top speed: any slower, and it is standing
constexpr float kLeastTurn = 0.35f; // radians
constexpr float kMostHaste = 4;     // times its own rate; past that a blur looks worse than a long stride

// From one curve to another. Where the first is level, it takes the start of that stretch, or else its end.
float across(const std::vector<float>& from, const std::vector<float>& to, float value, bool at_end) {
    const size_t after =
        (at_end ? std::ranges::upper_bound(from, value) : std::ranges::lower_bound(from, value)) -
        from.begin();
    if (after == 0 || after == from.size())
        return after ? to.back() : to.front();
    return std::lerp(to[after - 1], to[after], (value - from[after - 1]) / (from[after] - from[after - 1]));
}

} // namespace

MotionCurves motion_curves(const ClipData& clip) {
    if (clip.travel.empty() || !(clip.duration() > 0))
        return {{0, 1}, {0, 0}, {}, 0};
    // At even times, since keys may lie too close together to show a speed.
    const auto count = size_t(std::clamp(kSamplesASecond * clip.duration(), 2.0f, 4096.0f));
    std::vector<Travel> steps;
    std::vector<float> lengths;
    for (size_t i = 0; i < count; ++i) {
        steps.push_back(travel_between(clip, float(i) / float(count), float(i + 1) / float(count), 0));
        const auto length = float(std::hypot(steps.back().x, steps.back().z));
        lengths.push_back(std::isfinite(length) ? length : 0);
    }
    const float sway = kSway * std::ranges::max(lengths), whole_turn = clip.travel.back();
    const bool turns = std::abs(whole_turn) > kLeastTurn;
    MotionCurves curves{{0}, {0}, std::vector<float>(turns), 0};
    float shortest = HUGE_VALF, yaw = 0;
    for (size_t i = 0; i < count; ++i) {
        const float length = lengths[i] > sway ? lengths[i] : 0;
        if (length < shortest) {
            shortest = length;
            // One that is still slowing as it ends, or speeding up as it starts, is at rest there.
            curves.at_rest = curves.distance.back() + length * (i + 1 == count ? 1 : i == 0 ? 0 : 0.5f);
        }
        curves.phases.push_back(float(i + 1) / float(count));
        curves.distance.push_back(curves.distance.back() + length);
        yaw += float(steps[i].yaw);
        if (turns)
            curves.turned.push_back(std::clamp(yaw / whole_turn, curves.turned.back(), 1.0f));
    }
    return curves;
}

float entry_phase(const MotionCurves& curves, const Progress& progress) {
    // The controller is already under way, so a start has no time for its wind-up.
    if (!(progress.to_stop > 0) || curves.at_rest == 0)
        return progress.moved > 0 ? across(curves.distance, curves.phases, curves.at_rest, true) : 0;
    return across(curves.distance, curves.phases, curves.at_rest - progress.to_stop - progress.moved, false);
}

float matched_rate(const MotionCurves& curves, const Progress& progress, float phase, float own_rate) {
    if (!(progress.moved > 0) || curves.distance.back() == 0)
        return own_rate;
    const float gone = across(curves.phases, curves.distance, phase, false), left = curves.at_rest - gone;
    float target = 0;
    if (progress.to_stop > 0 && left > 0) {
        // A stop that is longer than the clip's is shared out over its steps.
        const float shared = left * progress.to_stop / (progress.to_stop + progress.moved);
        target = across(curves.distance, curves.phases, curves.at_rest - std::min(progress.to_stop, shared),
                        false);
    } else if (gone + progress.moved >= curves.distance.back() && curves.at_rest >= curves.distance.back()) {
        // What follows the last of its travel is settling, which takes the time that it takes.
        target = std::max(across(curves.distance, curves.phases, curves.at_rest, false),
                          phase + own_rate * progress.dt);
    } else {
        target = across(curves.distance, curves.phases, gone + progress.moved, false);
    }
    return std::clamp((target - phase) / progress.dt, 0.0f, kMostHaste * own_rate);
}

std::optional<double> share_turned(const MotionCurves& curves, float from, float to) {
    if (curves.turned.empty())
        return {};
    const double before = across(curves.phases, curves.turned, from, false);
    // The last few degrees are left to the body's own catching up, which is smooth whatever the stick does.
    if (before > 0.95)
        return {};
    return (across(curves.phases, curves.turned, to, false) - before) / (1 - before);
}

} // namespace cinder::anim
