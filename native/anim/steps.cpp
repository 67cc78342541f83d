// Where each foot goes over the ground, and how high it is lifted. A foot is either locked or clear of the
// ground, and it changes from one to the other only at a speed that it can stop or start at.
#include "anim/swing.h"

namespace cinder::anim {
namespace {

// In seconds. A step of its own is timed for a leg a metre long.
constexpr double kShortestHalfPlant = 0.04, kStepTime = 0.26, kQuickStepTime = 0.17, kClimbing = 0.075,
                 kHopeful = 0.1, kStopping = 0.2, kStopped = 0.4;
constexpr double kClearanceASpeed = 0.0025;
constexpr double kReleaseRate = 22, kSettleRate = 28, kLiftRate = 14; // a second
// In metres a second.
constexpr double kStandingSpeed = 0.35, kStillFoot = 0.6;
// As shares of the straight leg.
constexpr double kHighestSettling = 0.08, kLeash = 0.45, kOutOfPlace = 0.06, kStepHeight = 0.08,
                 kLongestLead = 0.35, kCrossing = 0.12, kLeastRange = 0.6;
constexpr double kLeastDuty = 0.06;                         // half a plant, as a share of the swing
constexpr double kMostTwist = 0.7, kTwistOutOfPlace = 0.35; // radians
constexpr double kLevelShare = 0.75; // of the snap that is allowed; the rest is for going up and down

// Diagonal legs step together, as in a trot.
size_t group_of(size_t leg) { return (leg + leg / 2) % 2; }

class FootPlanner {
public:
    FootPlanner(Planter& planter, size_t index)
        : p_(planter), index_(index), leg_(planter.legs[index]), foot_(planter.footing.feet[index]),
          step_(foot_.step), timing_(planter.footfall.feet[index]), dt_(planter.dt),
          most_(kLevelShare * planter.snap * foot_.ground.normal.y * (1 - 0.12 * climbing())),
          was_locked_(step_.locked) {
        const bool marked = p_.footfall.marked > kWalking;
        // A gait fades out more slowly than the controller stops, and would tread on the spot.
        stopping_ = p_.plans && p_.footfall.marked > 0 && p_.body.free == 1 && p_.body.rested < kStopped &&
                    p_.forecast.rests_within(kStopping);
        gait_ = marked && !stopping_;
        const double more =
            std::max(std::max(kShortestHalfPlant, kLeastDuty * timing_.swing) - timing_.half, 0.0);
        timing_ = {timing_.gap - more, timing_.half + more, std::max(timing_.swing - 2 * more, 0.0),
                   timing_.lead * p_.to_world.y.y, timing_.early};
    }

    void plan() {
        const Limb& pose = leg_.pose;
        const Leg& leg = p_.planting.legs[index_];
        const double heights[2] = {pose.ankle.y - leg.ankle_height - p_.base,
                                   pose.toe.y - leg.toe_height - p_.base};
        const double lowest = leg_.lowest = std::min(heights[0], heights[1]);
        const double stretch = (p_.footfall.stride - 1) * p_.body.grip;
        posed_ = flat(pose.ankle) + p_.body.way * (dot(pose.toe - pose.hip, p_.body.way) * stretch);
        double clearance = lowest > 0 ? lowest * (1 + std::min(stretch, 0.0)) : lowest;
        if (p_.body.age == 0 || !p_.planting.lock) {
            step_.motion = step_.posed_motion = p_.body.age == 0 ? p_.velocity * dt_ : posed_ - step_.place;
            step_.place = step_.posed = posed_ - step_.motion;
            step_.toe = step_.place + flat(pose.toe - pose.ankle);
        }
        if (!p_.planting.lock) {
            step_.locked = step_.left = step_.twist = 0;
            leg_.twist = {};
            sole_ = flat(pose.ankle - pose.toe);
            step_.until = kRising;
            step_.landing = posed_ + step_.motion * (kRising / dt_ / 2);
            step_.landed_sole = leg_.home_sole;
            return finish(step_.motion, clearance);
        }

        const double unsettled =
            lowest - std::min(heights[0] - step_.settled[0], heights[1] - step_.settled[1]);
        clearance = std::max(clearance, clearance * (1 - p_.body.grip));
        clearance += (shaped(clearance, timing_.gap, timing_.half, unsettled) - clearance) * p_.walking;
        const bool down = is_down(clearance), had_own_step = step_.left > 0;
        turn_foot();
        choose(down);
        const Vec motion = step_.locked ? held() : swing(down);
        step_.down = down;
        clearance = lifted(clearance, unsettled * p_.walking, had_own_step);
        step_.least = step_.locked ? 0
                                   : std::min(clearance, kSwingClearance + unsettled * p_.walking +
                                                             kClearanceASpeed * length(motion) / dt_);
        note_heights(down && gait_, {heights[0] - lowest + clearance, heights[1] - lowest + clearance});
        finish(motion, clearance);
    }

private:
    bool is_down(double clearance) const {
        if (!p_.stance.grounded)
            return false;
        if (stopping_)
            return true;
        if (gait_)
            return timing_.gap < 0 || clearance < 0.8 * kClearance;
        const bool still = length(p_.velocity) < kStandingSpeed || p_.footfall.marked > 0 ||
                           p_.footfall.matched ||
                           length(posed_ - step_.posed) < kStillFoot * (1 + step_.locked) * dt_;
        return still && clearance < kClearance + 0.01 * step_.locked;
    }

    // A planted foot keeps its direction as far as an ankle can twist, and then pivots on its toe.
    void turn_foot() {
        step_.twist -= p_.turned;
        const double excess = step_.twist - std::clamp(step_.twist, -kMostTwist, kMostTwist);
        const double wanted = step_.locked ? -0.6 * excess : 0.7 * p_.turned - 0.3 * step_.twist;
        step_.spin += (wanted - step_.spin) * 0.5;
        step_.twist =
            std::clamp(step_.twist + step_.spin, -1.5 * kMostTwist, 1.5 * kMostTwist) * p_.body.grip;
        if (std::abs(step_.twist) + std::abs(step_.spin) < 1e-6)
            step_.twist = step_.spin = 0;
        leg_.twist = rotor_about(kUp, step_.twist);
        sole_ = leg_.twist(flat(leg_.pose.ankle - leg_.pose.toe));
    }

    // The ankle's motion that keeps the toe still.
    Vec held() const { return step_.toe + sole_ - step_.place; }

    void choose(bool down) {
        step_.taken += dt_;
        const bool stepped = step_.left > 0;
        step_.left = down ? std::max(step_.left - dt_, 0.0) : 0;
        if (step_.left > 0 && !gait_)
            step_.left = std::min(step_.left, seconds(kStepTime));
        if (!down) {
            step_.locked = false;
        } else if (step_.locked) {
            if (is_strained())
                begin_step(kQuickStepTime);
            else if (!gait_ && is_out_of_place())
                begin_step(kStepTime);
        } else if (!stepped && !gait_ && !step_.down && p_.plans && p_.body.grip == 1 &&
                   p_.footfall.marked > 0) {
            // The gait has left it in the air.
            begin_step(kStepTime *
                       (0.5 + 0.5 * saturated(length(rest_place(kStopping) - step_.place) / leg_.full)));
            step_.taken = step_.left;
        } else if (step_.left == 0) {
            const Vec miss = flat(foot_.ankle.goal - foot_.ankle.place);
            const bool too_late =
                gait_ && p_.plans && step_.down && timing_.gap < 0 && timing_.until_up() < dt_;
            step_.locked =
                !too_late && length(held() - step_.motion) <= most_ && length(miss) < 0.4 * p_.snap;
            if (!step_.locked && step_.down && p_.snap < kUnlimited && is_strained() && step_.taken > kRising)
                begin_step(kQuickStepTime); // it has missed its chance
        }
    }

    double seconds(double for_a_metre) const { return for_a_metre / p_.pace; }

    void begin_step(double time) {
        step_.locked = false;
        step_.taken = 0;
        step_.left = seconds(time);
        // With too little of the clip's plant left to land in, it stays up for the next.
        if (gait_ && timing_.gap < 0 && timing_.until_up() < step_.left + 2 * kSettling)
            step_.left = timing_.until_down();
    }

    // How far from under its hip the ankle can be, at a clearance.
    double range(double clearance) const {
        const Limb& pose = leg_.pose;
        const double height =
            std::max(pose.hip.y - pose.ankle.y + leg_.lowest - clearance - kLunge * leg_.full, 0.0);
        const double own = length(posed_ - flat(pose.hip)) + 0.08 * leg_.full;
        return std::max({std::sqrt(std::max(0.98 * leg_.full * leg_.full - height * height, 0.0)), own,
                         kLeastRange * leg_.full});
    }

    double climbing() const { return saturated(p_.body.rough / 0.1); }

    Vec hip_motion() const {
        return p_.body.lag.velocity * dt_ + cross(kUp, leg_.pose.hip - p_.middle) * p_.turned;
    }

    // Whether it must leave now, if it is not to be dragged or to trip the other.
    bool is_strained() const {
        const Vec ankle = step_.toe + sole_, out = ankle - flat(leg_.pose.hip), offset = ankle - posed_;
        const double leaving = -dot(hip_motion(), unit(out));
        if (length(offset) > kLeash * leg_.full && dot(offset, posed_ - step_.posed) < 0)
            return true;
        if (leaving > 0 && length(flat(foot_.toe) - step_.toe) > 0.5 * kClearance && step_.taken > 2 * dt_)
            return true;
        if (!p_.plans)
            return false;
        if (leaving > 0 &&
            length(out) + leaving * (0.5 + 1.5 * climbing() + leaving / (2 * most_)) > range(0))
            return true;
        const size_t twin = std::min(index_ ^ 1, p_.legs.size() - 1);
        const Vec across = p_.legs[twin].home - leg_.home;
        return std::abs(p_.turned) > 0.02 &&
               dot(offset, unit(across)) > length(across) + kCrossing * leg_.full;
    }

    // Where it should stand once the body has gone on for a time.
    Vec rest_place(double time) const {
        const Vec home = flat(p_.middle) + leg_.home;
        return p_.body_after(time)(posed_ + (home - posed_) * saturated(4 * p_.footfall.marked));
    }

    bool is_out_of_place() const {
        if (length(p_.velocity) > kStandingSpeed && p_.footfall.marked == 0)
            return false; // a clip is carrying it along, and has steps of its own
        const double off = length(rest_place(stopping_ ? kStopping : 0.1) + step_.nudge - step_.place);
        if (off < kOutOfPlace * leg_.full && std::abs(step_.twist) < kTwistOutOfPlace)
            return false;
        for (size_t i = 0; i < p_.legs.size(); ++i) {
            const Tread& other = p_.footing.feet[i].step;
            if (group_of(i) != group_of(index_) && (!other.locked || other.taken < kSettling))
                return false;
        }
        // After a step it waits longer than the others do, so that they take turns.
        return step_.taken > 2 * kSettling;
    }

    Vec swing(bool down) {
        const bool is_own = step_.left > 0;
        const double until = is_own ? step_.left : down ? 0 : gait_ ? timing_.until_down() : HUGE_VAL;
        step_.until = std::min(until, 1.0);
        const Transform then = p_.body_after(step_.until);
        step_.landed_sole = then.turn(leg_.home_sole);
        const Vec motion = is_own ? on_its_own() : with_pose(until, then);
        return p_.snap < kUnlimited ? restrained(motion, until) : motion;
    }

    // Whether the body will have left it behind by the time that it could stop, as in a hard start.
    bool is_hopeless(double until) const {
        const Vec behind = posed_ - step_.place;
        if (!gait_ || until > kHopeful ||
            dot(p_.body.lag.value, p_.velocity) > -0.02 * length(p_.velocity) * leg_.full ||
            dot(behind, behind) < 0.1 * leg_.full * leg_.full)
            return false;
        const Vec hip = flat(leg_.pose.hip) + p_.forecast.travel(until + 2 * dt_);
        const Vec out = step_.place + step_.motion * (until / dt_ / 2) - hip;
        return dot(out, p_.velocity) < 0 && length(out) > kLeastRange * leg_.full && length(out) > range(0);
    }

    // It slows in time both to stay within reach and to land at rest, and never with a jolt.
    Vec restrained(Vec motion, double until) {
        const Vec hip = hip_motion(), out = step_.place - flat(leg_.pose.hip) + hip, way = unit(out);
        const double room = range(step_.clearance) - length(out);
        const double allowed = room > 0 ? closing(room, 0.7 * most_) : 0.3 * room;
        motion = motion - way * std::max(dot(motion - hip, way) - allowed, 0.0);

        const double steps = until / dt_;
        const bool lands = !is_hopeless(until) && !(room < 0 && dot(hip, way) < 0 && until < kHopeful);
        if (lands && steps < 30) {
            motion = held() + limited(motion - held(), until > 0 ? 0.8 * most_ * std::max(steps, 1.0) : 0);
            step_.landing =
                step_.place + limited(step_.landing - step_.place, 0.4 * most_ * (steps + 1) * (steps + 1));
        } else if (!lands) {
            step_.until = kQuickStepTime;
            step_.landing = rest_place(kQuickStepTime);
        }
        // Among steps it goes up before it goes on, since it may have stood against one.
        const double wait = climbing() * saturated(1 - step_.flown / kClimbing);
        motion = step_.motion + limited(motion - step_.motion, most_ * (1 - 0.9 * wait));

        // It will not land before it has stopped, wherever it was meant to.
        if (const double speed = length(motion); speed > most_) {
            const double short_by =
                speed * speed / (2 * most_) - dot(step_.landing - step_.place - motion, motion) / speed;
            step_.landing = step_.landing + motion * (std::max(short_by, 0.0) / speed);
            step_.until = std::max(step_.until, speed / most_ * dt_);
        }
        return motion;
    }

    // How far ahead of the body a foot should land, to be under it in the middle of a plant.
    Vec lead(double until, double half, double most) const {
        return limited(p_.forecast.travel(until + half) - p_.forecast.travel(until), most);
    }

    Vec on_its_own() {
        double half = 0.5 * seconds(kStepTime);
        if (gait_)
            half = timing_.until_up() > step_.left ? (timing_.until_up() - step_.left) / 2 : timing_.half;
        const Vec goal =
            rest_place(step_.left) + lead(step_.left, half, kLongestLead * leg_.full) + step_.nudge;
        step_.landing = goal;
        // With long to wait, it first comes back under the body.
        const double soon = seconds(kStepTime);
        return step_.left > soon ? toward(rest_place(soon), p_.forecast.velocity(soon), soon)
                                 : toward(goal, {}, step_.left);
    }

    // Along the cubic that passes the goal at a velocity after a time.
    Vec toward(Vec goal, Vec velocity, double time) const {
        const double t = std::min(dt_ / (time + dt_), 0.5);
        return (goal - step_.place) * smooth(t) + step_.motion * ((1 - t) * (1 - t)) -
               velocity * (dt_ * t * (1 - t));
    }

    // With its clip, shifted to land where the controller's path will need it.
    Vec with_pose(double until, const Transform& then) {
        Vec shift;
        step_.landing = step_.place + step_.motion * 4;
        step_.until = std::min(step_.until, gait_ ? 1 : 8 * dt_);
        if (gait_ && p_.stance.grounded) {
            const Vec way = unit(p_.to_world.turn({p_.footfall.way[0], 0, p_.footfall.way[1]}));
            const double own = p_.footfall.speed * timing_.half;
            const Vec ahead = lead(until, timing_.half,
                                   std::clamp(own, kLongestLead * leg_.full, 2 * kLongestLead * leg_.full));
            const double done = saturated(1 - until / std::max(timing_.swing, dt_));
            if (p_.plans && p_.body.free == 1) {
                // A careless clip may set its foot down with no room left for the body to pass over it.
                const double more = 1.8 * std::max(0.35 * std::min(own, length(ahead)) - timing_.lead, 0.0);
                shift = limited(ahead - then.turn(way) * own + way * more, kLeash * leg_.full) * smooth(done);
            }
            // Gaits are narrower than the stance is, so across the way it goes by the pose.
            const Vec from_home = posed_ - flat(p_.middle) - leg_.home;
            if (until > 0)
                step_.landing = then(posed_ - way * dot(from_home, way)) +
                                ahead * (1 - 0.4 * saturated(4 * p_.body.rough / leg_.full)) + step_.nudge;
            if (p_.plans && p_.body.rough > 2 * kClearance && until > 0 && until < kAiming)
                return toward(step_.landing + step_.landed_sole + sole_, {}, until);
        }
        // A critically damped spring, so that the foot leaves its lock at rest.
        const Vec drift = (step_.motion - step_.posed_motion) * (1 / dt_);
        const Vec off = step_.place - step_.posed - shift, pull = sprung(off, drift, kReleaseRate, dt_) * dt_;
        // From far off, it closes no faster than it could stop.
        const double excess = -dot(pull, unit(off)) - closing(length(off), 0.5 * most_);
        return posed_ - step_.posed + pull + unit(off) * std::max(excess, 0.0);
    }

    double lifted(double clearance, double unsettled, bool had_own_step) {
        if (step_.locked) {
            step_.lift = 0;
            return gait_ || p_.footfall.marked == 0 ? clearance : 0;
        }
        if (!p_.stance.grounded && step_.lift == 0)
            return clearance;
        // The faster it goes, the less a tick's error may let it touch.
        const double least =
            kClearance + unsettled + kClearanceASpeed * length(step_.motion) / dt_ * p_.plans * p_.body.free;
        const bool is_own = step_.left > 0;
        if (is_own) {
            const double height = std::max(kStepHeight * leg_.full, kSwingClearance);
            const double done = step_.taken / (step_.taken + step_.left);
            clearance = least + height * std::max(4 * done * (1 - done),
                                                  saturated(std::min(step_.taken, step_.left) / 0.1));
        } else if (p_.stance.grounded &&
                   (gait_ || p_.footfall.marked > 0 || p_.footfall.matched || had_own_step)) {
            clearance = stopping_ ? least : std::max(clearance, least);
        }
        step_.lift *= 1 - ease(kLiftRate, dt_);
        if (is_own != had_own_step && !was_locked_)
            step_.lift = step_.clearance - clearance;
        const double room = headroom(is_own                 ? step_.left
                                     : gait_ && !step_.down ? timing_.until_down()
                                     : step_.down           ? 0
                                                            : 1);
        step_.lift = std::abs(step_.lift) < 1e-4 ? 0 : std::min(step_.lift, room);
        return std::max(clearance + step_.lift, std::min(clearance, least));
    }

    void note_heights(bool down, std::array<double, 2> heights) {
        for (size_t joint = 0; joint < 2; ++joint) {
            auto& lowest = step_.lowest[joint];
            if (step_.locked && !was_locked_)
                std::ranges::fill(lowest, kHighestSettling * leg_.full);
            for (double& each : lowest)
                if (step_.locked && heights[joint] < each)
                    std::swap(each, heights[joint]);
            if (!down)
                step_.settled[joint] +=
                    (std::max(lowest[lowest[2] < kHighestSettling * leg_.full ? 2 : 0], 0.0) -
                     step_.settled[joint]) *
                    ease(kSettleRate, dt_);
        }
    }

    void finish(Vec motion, double clearance) {
        step_.place = step_.place + motion;
        step_.motion = motion;
        if (!step_.locked)
            step_.toe = step_.place - sole_;
        else if (!was_locked_)
            step_.taken = 0;
        if (was_locked_ && !step_.locked)
            step_.nudge = {};
        step_.flown = step_.locked ? 0 : std::min(step_.flown + dt_, 1.0);
        step_.posed_motion = posed_ - step_.posed;
        step_.posed = posed_;
        step_.clearance = clearance;
    }

    Planter& p_;
    const size_t index_;
    Working& leg_;
    Foot& foot_;
    Tread& step_;
    Footfall::Timing timing_;
    const double dt_, most_; // the most that its motion may change
    const bool was_locked_;
    bool stopping_, gait_; // with a gait, the clips' plants say when it is down
    Vec posed_, sole_;     // the ankle as the pose has it, and from the toe to the ankle
};

} // namespace

void Planter::plan_steps() {
    for (size_t i = 0; i < legs.size(); ++i)
        FootPlanner(*this, i).plan();
}

} // namespace cinder::anim
