// The powered ragdoll. Its parts have the limp ragdoll's masses and joints, and a motor in each joint pulls
// it to the animated pose. It is solved in joint space, for its departure from that pose, so it follows any
// clip exactly until it is struck. The legs hold the hips up, and bend to keep the feet where they were
// planted.
#include "anim/secondary.h"

namespace cinder::anim::secondary {
namespace {

// In radians a second, for a character of the usual height. Larger ones are slower, as pendulums are.
constexpr double kTrunkRate = 6.5, kLimbRate = 5.5, kHipsRate = 11, kUsualHeight = 1.8;
constexpr double kTrunkDamping = 0.55, kLimbDamping = 0.5, kHipsDamping = 0.8;
constexpr double kTakenByBody = 0.7, kTakenByLegs = 0.45; // of a blow: the trunk tips over the braced hips
constexpr double kLeftBehind = 0.6;               // of its speed, by the limbs, as the capsule is carried off
constexpr double kFurthestHips = 0.1, kDip = 0.7; // of its height; of how far the hips are pushed
constexpr double kBalanceTime = 0.35;             // seconds
constexpr double kAtRest = 1e-3;

// Symmetric and positive definite, in blocks of three.
class Equations {
public:
    explicit Equations(size_t blocks) : size_(3 * blocks), cells_(size_ * size_) {}

    void add(size_t row, size_t column, size_t axis, Vec values) {
        double* cell = &cells_[(3 * column + axis) * size_ + 3 * row];
        cell[0] += values.x, cell[1] += values.y, cell[2] += values.z;
    }

    // By Cholesky's method, which uses the matrix up.
    std::vector<Vec> solve(const std::vector<Vec>& given) {
        std::vector<double> x;
        for (const Vec each : given)
            x.insert(x.end(), {each.x, each.y, each.z});
        const auto at = [&](size_t i, size_t j) -> double& { return cells_[i * size_ + j]; };
        for (size_t i = 0; i < size_; ++i) {
            for (size_t j = 0; j <= i; ++j) {
                double sum = at(i, j);
                for (size_t k = 0; k < j; ++k)
                    sum -= at(i, k) * at(j, k);
                at(i, j) = i == j ? std::sqrt(std::max(sum, 1e-30)) : sum / at(j, j);
            }
            for (size_t k = 0; k < i; ++k)
                x[i] -= at(i, k) * x[k];
            x[i] /= at(i, i);
        }
        for (size_t i = size_; i-- > 0;) {
            for (size_t k = i + 1; k < size_; ++k)
                x[i] -= at(k, i) * x[k];
            x[i] /= at(i, i);
        }
        std::vector<Vec> out(given.size());
        for (size_t i = 0; i < out.size(); ++i)
            out[i] = {x[3 * i], x[3 * i + 1], x[3 * i + 2]};
        return out;
    }

private:
    size_t size_;
    std::vector<double> cells_;
};

constexpr Vec kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// Joint 0 slides the hips, and joint i + 1 turns part i.
class Body {
public:
    Body(const RagdollData& ragdoll, const Pose& pose) : ragdoll_(ragdoll), pose_(pose) {}

    // Calls visit(joint) for each joint between a part and the ground.
    template <class Visit>
    void above(size_t part, Visit visit) const {
        for (int32_t i = int32_t(part); i >= 0; i = ragdoll_.parts[i].parent)
            visit(size_t(i) + 1);
        visit(size_t(0));
    }
    Vec pivot(size_t joint) const { return pose_[ragdoll_.parts[joint - 1].bone].origin; }
    Vec velocity(size_t joint, Vec rate, Vec point) const {
        return joint ? cross(rate, point - pivot(joint)) : rate;
    }
    Vec effort(size_t joint, Vec impulse, Vec point) const {
        return joint ? cross(point - pivot(joint), impulse) : impulse;
    }

private:
    const RagdollData& ragdoll_;
    const Pose& pose_;
};

// A blow lands on the trunk. On a hand it would only fling the hand.
std::pair<size_t, Vec> landing(const Sway::Blow& blow, const RagdollData& ragdoll, const Pose& pose) {
    Vec aim = blow.point;
    if (!blow.has_point) {
        Vec sum;
        double mass = 0;
        for (const Part& part : ragdoll.parts)
            if (const auto [a, b] = core_of(part, pose); part.is_trunk)
                sum = sum + between(a, b, 0.5) * part.mass, mass += part.mass;
        aim = sum * (1 / std::max(mass, 1e-9)) + kUp * (0.08 * ragdoll.height);
    }
    std::pair<size_t, Vec> best{0, pose[ragdoll.parts[0].bone].origin};
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < ragdoll.parts.size(); ++i) {
        const Part& part = ragdoll.parts[i];
        const auto [a, b] = core_of(part, pose);
        const Vec core = nearest_on(a, b, aim);
        if (const double gap = length(aim - core) - part.radius; part.is_trunk && gap < nearest)
            nearest = gap, best = {i, core + no_longer_than(aim - core, part.radius)};
    }
    return best;
}

void advance(Sway& own, const RagdollData& ragdoll, const Pose& pose, double dt) {
    const std::vector<Part>& parts = ragdoll.parts;
    const size_t joints = parts.size() + 1;
    const Body body(ragdoll, pose);
    Equations equations(joints);
    std::vector<Vec> momenta(joints);
    std::vector<double> loads(joints, 1e-9), in_series(joints, 1);
    Vec gained;
    for (const Sway::Blow& blow : own.blows)
        gained = gained + blow.velocity;
    double total = 0;
    for (size_t i = 0; i < parts.size(); ++i) {
        total += parts[i].mass;
        if (ragdoll.segments[parts[i].bone] >= 0)
            continue;
        const auto [from, to] = core_of(parts[i], pose);
        const Vec centre = between(from, to, 0.5);
        const double mass = parts[i].mass, size = parts[i].radius + parts[i].half_length;
        const double inertia = 0.4 * mass * size * size;
        double depth = -1;
        body.above(i, [&](size_t) { ++depth; });
        body.above(i, [&](size_t a) {
            if (a && !parts[a - 1].is_trunk)
                momenta[a] = momenta[a] - body.effort(a, gained * (kLeftBehind * mass), centre);
            loads[a] += a ? mass * dot(centre - body.pivot(a), centre - body.pivot(a)) + inertia : mass;
            if (a && (parts[i].is_trunk || !parts[a - 1].is_trunk))
                in_series[a] = std::max(in_series[a], parts[i].is_trunk ? depth : 1.5);
            body.above(i, [&](size_t b) {
                const auto momentum = [&](Vec rate) {
                    return body.effort(a, body.velocity(b, rate, centre) * mass, centre) +
                           rate * (a && b ? inertia : 0);
                };
                for (size_t axis = 0; axis < 3; ++axis)
                    equations.add(a, b, axis, momentum(kAxes[axis]));
                momenta[a] = momenta[a] + momentum(own.rates[b]);
            });
        });
    }
    for (const Sway::Blow& blow : own.blows) {
        momenta[0] = momenta[0] - blow.velocity * (kTakenByLegs * total);
        const auto [part, point] = landing(blow, ragdoll, pose);
        body.above(part, [&](size_t joint) {
            momenta[joint] =
                momenta[joint] + body.effort(joint, blow.velocity * (kTakenByBody * total), point);
        });
    }
    own.blows.clear();

    // Each motor is a damped spring that suits its load. The step is implicit, so none can be too stiff.
    const double haste = std::sqrt(kUsualHeight / ragdoll.height);
    for (size_t joint = 0; joint < joints; ++joint) {
        const bool is_trunk = joint && parts[joint - 1].is_trunk;
        const double rate = haste * (!joint ? kHipsRate : is_trunk ? kTrunkRate : kLimbRate);
        const double ratio = !joint ? kHipsDamping : is_trunk ? kTrunkDamping : kLimbDamping;
        const double load = loads[joint] * in_series[joint], stiffness = load * rate * rate;
        for (size_t axis = 0; axis < 3; ++axis)
            equations.add(joint, joint, axis,
                          kAxes[axis] * (dt * (2 * ratio * rate * load + dt * stiffness)));
        momenta[joint] = momenta[joint] - own.offsets[joint] * (dt * stiffness);
    }
    own.rates = equations.solve(momenta);
    for (size_t joint = 0; joint < joints; ++joint)
        own.offsets[joint] = own.offsets[joint] + own.rates[joint] * dt;
}

// It nears a limit ever more slowly, so that a joint never stops dead.
Vec within(Vec offset, double limit) { return unit(offset) * (limit * std::tanh(length(offset) / limit)); }

// Bends a leg, whose hip has been moved, so that its foot stays. The knee keeps to its side.
std::array<Transform, 3> keep_foot(const Support& leg, const Pose& pose, const Transform& moved) {
    const Vec hip = pose[leg.bones[0]].origin, knee = pose[leg.bones[1]].origin;
    const Vec ankle = pose[leg.bones[2]](vec_of(leg.sole)), top = moved(hip);
    const double thigh = length(knee - hip), shin = length(ankle - knee);
    const double reach =
        std::max({std::min(length(ankle - top), thigh + shin), std::abs(thigh - shin), 1e-9});
    const Vec was = unit(ankle - hip), axis = unit(ankle - top),
              bulge = knee - hip - was * dot(knee - hip, was);
    const Transform swung = turn_between(was, axis);
    const double along = (thigh * thigh - shin * shin + reach * reach) / (2 * reach);
    const double out = std::sqrt(std::max(thigh * thigh - along * along, 0.0));
    const Vec bent = top + axis * along + swung.turn(unit(bulge)) * out, end = top + axis * reach;
    if (leg.bones[0] == leg.bones[1])
        return {swung.taking(hip, top), {}, {}};
    return {(turn_between(swung.turn(knee - hip), bent - top) * swung).taking(hip, top),
            (turn_between(swung.turn(ankle - knee), end - bent) * swung).taking(knee, bent),
            shift_by(end - ankle)};
}

} // namespace

bool sway(Sway& own, const RagdollData& ragdoll, double dt, Pose& pose) {
    advance(own, ragdoll, pose, dt);
    own.imbalance = own.imbalance * (1 / (1 + dt / kBalanceTime));
    own.reeling = std::max(own.reeling - dt, 0.0);

    const Vec across = within(flat(own.offsets[0]), kFurthestHips * ragdoll.height);
    const bool has_knees = !ragdoll.legs.empty() && ragdoll.legs[0].bones[0] != ragdoll.legs[0].bones[1];
    const double dip = !has_knees ? 0 : kDip * length(across) + std::max(-own.offsets[0].y, 0.0);
    const Transform hips = shift_by(across - within(kUp * dip, kFurthestHips * ragdoll.height));
    Pose moves(ragdoll.parts.size());
    for (size_t i = 0; i < moves.size(); ++i) {
        const Part& part = ragdoll.parts[i];
        const Vec pivot = pose[part.bone].origin;
        moves[i] = (i ? moves[part.parent] : hips) *
                   turn_by(within(own.offsets[i + 1], std::max(part.swing, 1e-6))).taking(pivot, pivot);
    }
    Pose of_legs;
    for (const Support& leg : ragdoll.legs)
        for (const Transform& each : keep_foot(leg, pose, moves[ragdoll.carriers[leg.bones[0]]]))
            of_legs.push_back(each);
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        const int32_t segment = ragdoll.segments[bone];
        pose[bone] = (segment < 0 ? moves[ragdoll.carriers[bone]] : of_legs[segment]) * pose[bone];
    }

    const auto is_moving = [](double least) { return [=](Vec each) { return length(each) > least; }; };
    return own.reeling > 0 || length(own.imbalance) > 0.1 ||
           std::ranges::any_of(own.offsets, is_moving(kAtRest)) ||
           std::ranges::any_of(own.rates, is_moving(10 * kAtRest));
}

} // namespace cinder::anim::secondary
