// Spring chains, by the Verlet step that VRM specifies, so that a file's own values mean what they should.
// A bone is pulled to where the animation has it, so a tail that wags still wags.
#include "anim/secondary.h"

namespace cinder::anim::secondary {
namespace {

// The inverse of any transform. One that is scaled to nothing gives the origin.
Vec into(const Transform& frame, Vec point) {
    const double volume = dot(frame.x, cross(frame.y, frame.z));
    const Vec v = point - frame.origin;
    const Vec along{dot(v, cross(frame.y, frame.z)), dot(v, cross(frame.z, frame.x)),
                    dot(v, cross(frame.x, frame.y))};
    return std::abs(volume) > 1e-100 ? along * (1 / volume) : Vec{};
}

} // namespace

void swing(std::vector<Tip>& tips, const Physique& physique, const RigData& rig, const Moment& moment,
           Vec travel, Pose& pose) {
    const std::vector<Spring>& springs = physique.springs;
    const bool is_new = tips.size() != springs.size();
    tips.resize(springs.size());
    if (springs.empty())
        return;
    std::vector<std::array<Vec, 2>> cores;
    for (const Collider& each : physique.colliders)
        cores.push_back({pose[each.bone](vec_of(each.from)), pose[each.bone](vec_of(each.to))});

    // How each bone that hangs on a spring has been moved: by the whole swing, and by the share that is
    // shown.
    std::vector<std::array<Transform, 2>> moves;
    std::vector<int32_t> move_of(pose.size(), -1);
    size_t next = 0;
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        const int32_t above = rig.parents[bone] < 0 ? -1 : move_of[rig.parents[bone]];
        move_of[bone] = above;
        if (next == springs.size() || springs[next].bone != bone)
            continue;
        const Spring& spring = springs[next];
        Tip& tip = tips[next++];
        const auto [whole, shown] = above < 0 ? std::array<Transform, 2>() : moves[above];
        const Vec posed_root = pose[bone].origin;
        const Vec posed = spring.tip_bone < 0 ? pose[bone](vec_of(spring.tip)) : pose[spring.tip_bone].origin;
        const Vec root = whole(posed_root), rest = whole(posed) - root;
        const Transform center = spring.center < 0 ? Transform() : pose[spring.center];
        const auto at_length = [&](Vec point) { return root + unit(point - root) * length(rest); };
        if (is_new)
            tip.now = tip.before = into(center, root + rest);

        const Vec now = center(tip.now), pull = unit(rest) * spring.stiffness + vec_of(spring.gravity);
        const Vec air = is_new || spring.center >= 0 ? Vec{} : travel * (1 - spring.headwind);
        Vec end =
            at_length(now + between(now - center(tip.before), air, spring.drag) + pull * moment.stance.dt);
        for (const auto& [collider, reach] : spring.colliders) {
            const Vec core = nearest_on(cores[collider][0], cores[collider][1], end);
            if (dot(end - core, end - core) < reach * reach)
                end = at_length(core + unit(end - core) * reach);
        }
        // The ground is taken to be level, so where the animation goes below it, it is not there.
        if (const double floor = std::min(moment.origin.y + spring.radius, posed.y);
            moment.stance.grounded && end.y < floor) {
            const double rise = std::clamp(floor - root.y, -length(rest), length(rest));
            end = root + kUp * rise +
                  unit(flat(end - root)) * std::sqrt(std::max(dot(rest, rest) - rise * rise, 0.0));
        }
        tip = {into(center, end), tip.now};

        const Transform bend = turn_between(rest, end - root);
        const Transform swung = (bend * whole).taking(posed_root, root);
        const auto weakened = [&, &whole = whole, &shown = shown] {
            const Vec own = whole.inverse().turn(turn_of(bend)) * physique.spring_strength;
            return shown * turn_by(own).taking(posed_root, posed_root);
        };
        move_of[bone] = int32_t(moves.size());
        moves.push_back({swung, physique.spring_strength == 1 ? swung : weakened()});
    }
    for (size_t bone = 0; bone < pose.size(); ++bone)
        if (move_of[bone] >= 0)
            pose[bone] = moves[move_of[bone]][1] * pose[bone];
}

} // namespace cinder::anim::secondary
