// Jolt slides the capsule, and on open ground that is all. Steps up and down are taken here rather than by
// its ExtendedUpdate, which cannot climb by less than its padding at a time, turns a slanting walk aside,
// climbs ledges well over its limit, and sticks to the side of a cliff.
#include "physics/stride.h"

#include "physics/locomotion.h"

namespace cinder::physics {
namespace {

using GroundState = JPH::CharacterBase::EGroundState;

constexpr float kTolerance = 1e-4f;
constexpr float kOntoTread = 0.02f;  // past the rounding of an edge
constexpr float kFastestRollOff = 1; // m/s: it follows the edge of a drop down no faster than this

Vec3 up(float height) { return {0, height, 0}; }

std::optional<Surface> floor_under(const Capsule& capsule, const CharacterDesc& desc, Vec3 feet) {
    return capsule.floor_below(feet + up(desc.radius),
                               desc.radius + std::max(highest_step(desc), desc.radius));
}

// On steep stairs the capsule's centre is over the tread after next, so look just beyond the edge itself too.
bool has_floor(const Capsule& capsule, const CharacterDesc& desc, Vec3 feet, const Surface& touched) {
    const Vec3 beyond = touched.point + horizontal(touched.normal).NormalizedOr(Vec3::sZero()) * kOntoTread;
    return floor_under(capsule, desc, feet) ||
           capsule.floor_below(beyond + up(kOntoTread), highest_step(desc) + kOntoTread);
}

class Stride {
public:
    Stride(Capsule& capsule, const CharacterDesc& desc, Vec3 velocity, float dt)
        : capsule_(capsule), desc_(desc), velocity_(velocity), dt_(dt), start_(capsule.feet()),
          goal_(start_ + velocity * dt),
          highest_foothold_(capsule.jolt().GetGroundPosition().GetY() + highest_step(desc) +
                            std::max(velocity.GetY() * dt, 0.0f)) {
        // Far enough to follow the steepest walkable slope down, up to a cliff of 60 degrees.
        const float steepest = JPH::Tan(JPH::DegreesToRadians(std::min(desc.max_slope_degrees, 60.0f)));
        reach_ = highest_step(desc) + 0.02f + velocity.Length() * dt * steepest;
    }

    bool take() {
        const auto& jolt = capsule_.jolt();
        // Asked first, since an edge that gives way underfoot is no longer touched after the sweep.
        const bool on_edge = jolt.GetGroundState() == GroundState::OnSteepGround && meets_step();
        capsule_.sweep(velocity_);
        const bool on_ground = jolt.GetGroundState() == GroundState::OnGround;
        if (on_ground && capsule_.feet().IsClose(goal_, JPH::Square(kTolerance + 0.001f * stride())))
            return true;

        const bool rose = capsule_.feet().GetY() > std::max(goal_.GetY(), start_.GetY()) + kTolerance;
        if (is_off_course() && (rose || on_edge || meets_step()) && step_over())
            return true;
        drop_solver_noise();
        return seat();
    }

private:
    float stride() const { return horizontal(goal_ - start_).Length(); }
    float miss(Vec3 feet) const { return horizontal(feet - goal_).Length(); }

    bool is_off_course() const { return stride() > 0 && miss(capsule_.feet()) > 0.005f * stride(); }

    // A walkable top, low enough to step onto, just beyond a point that the capsule touches.
    bool leads_to_tread(const Surface& touched) const {
        Vec3 over = touched.point - horizontal(touched.normal).NormalizedOr(Vec3::sZero()) * kOntoTread;
        // A sloping tread has risen by the time the probe is over it.
        over.SetY(highest_foothold_ + kOntoTread);
        const auto tread = capsule_.floor_below(over, over.GetY() - touched.point.GetY() + kOntoTread);
        if (!tread)
            return false;
        const Vec3 back = touched.point - tread->point;
        return tread->point.GetY() - horizontal(back).Dot(tread->normal) / tread->normal.GetY() <=
               highest_foothold_;
    }

    bool is_foothold(const Surface& touched) const {
        return touched.point.GetY() <= highest_foothold_ &&
               (capsule_.is_walkable(touched.normal) || leads_to_tread(touched));
    }

    bool meets_step() const {
        return std::ranges::any_of(capsule_.jolt().GetActiveContacts(), [&](const auto& contact) {
            return contact.mHadCollision && !contact.mWasDiscarded &&
                   contact.mContactNormal.Dot(velocity_) < 0 && contact.mContactNormal.GetY() < 0.9999f &&
                   leads_to_tread({contact.mPosition, contact.mContactNormal});
        });
    }

    // Up, across and down again, if that ends on a foothold and nearer the goal.
    bool step_over() {
        const Vec3 without = capsule_.feet();
        const float lift = capsule_.clearance(start_, highest_foothold_ - start_.GetY() + kOntoTread).first;
        capsule_.sweep_from(start_ + up(lift), horizontal(velocity_));
        const Vec3 across = capsule_.feet();
        const auto [drop, landing] = capsule_.clearance(across, -(lift + reach_));
        const bool better =
            landing && miss(across) < miss(without) - 0.002f * stride() && is_foothold(*landing);
        capsule_.place(better ? across - up(drop) : without);
        return better;
    }

    // Between two surfaces Jolt's solver can go further than it was asked to, or rock back and forth. Unless
    // something is shoving, a stride is therefore never longer than planned, and never backward.
    void drop_solver_noise() {
        const auto shoves = [](const auto& contact) {
            return contact.mDistance < -0.02f || !contact.mLinearVelocity.IsNearZero();
        };
        if (stride() == 0 || std::ranges::any_of(capsule_.jolt().GetActiveContacts(), shoves))
            return;
        const Vec3 moved = capsule_.feet() - start_;
        const float travel = horizontal(moved).Length();
        if (horizontal(moved).Dot(velocity_) < 0 && travel > kTolerance)
            capsule_.place(start_);
        else if (travel > stride() * 1.005f)
            capsule_.place(start_ + moved * (stride() / travel));
    }

    // Sets it exactly on what is below, or leaves it in the air at the top of a drop.
    bool seat() {
        Vec3 from = capsule_.feet();
        if (from.GetY() > start_.GetY() - kTolerance && has_footing(capsule_, desc_))
            return true;
        from.SetY(std::max(from.GetY(), std::min(start_.GetY(), goal_.GetY())));
        const auto [drop, landing] = capsule_.clearance(from, -reach_);
        const bool stands =
            landing && (has_floor(capsule_, desc_, from - up(drop), *landing) ||
                        (capsule_.is_walkable(landing->normal) && drop < kFastestRollOff * dt_ + 0.002f));
        capsule_.place(stands ? from - up(drop) : from);
        return stands || capsule_.jolt().GetGroundState() == GroundState::OnGround;
    }

    Capsule& capsule_;
    const CharacterDesc& desc_;
    const Vec3 velocity_;
    const float dt_;
    const Vec3 start_, goal_;
    const float highest_foothold_;
    float reach_;
};

} // namespace

Vec3 along_ground(const Capsule& capsule, const CharacterDesc& desc, Vec3 run) {
    const Vec3 normal = capsule.jolt().GetGroundNormal();
    if (run.IsNearZero() || normal.GetY() > 0.9999f)
        return run;
    // The edge of a step has a normal like a slope's, but the floor under the capsule does not share it.
    const auto floor = floor_under(capsule, desc, capsule.feet());
    if (!floor || floor->normal.Dot(normal) < 0.97f || floor->normal.GetY() > 0.9999f)
        return run;
    return (run - up(run.Dot(normal) / normal.GetY())).Normalized() * run.Length();
}

bool take_stride(Capsule& capsule, const CharacterDesc& desc, Vec3 velocity, float dt) {
    return Stride(capsule, desc, velocity, dt).take();
}

// Part way over the edge of a step the contact is steep, but there is a floor just below.
bool has_footing(const Capsule& capsule, const CharacterDesc& desc) {
    const auto& jolt = capsule.jolt();
    return jolt.GetGroundState() == GroundState::OnGround ||
           (jolt.GetGroundState() == GroundState::OnSteepGround &&
            has_floor(capsule, desc, capsule.feet(), {jolt.GetGroundPosition(), jolt.GetGroundNormal()}));
}

} // namespace cinder::physics
