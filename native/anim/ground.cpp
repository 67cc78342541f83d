// The ground under each foot and along its way, from rays that are aimed in one step and cast before the
// next.
#include "anim/planter.h"

namespace cinder::anim {
namespace {

constexpr double kTiltRate = 18;                           // a second
constexpr double kMoment = 1 / 60.0;                       // seconds
constexpr double kHardestClimb = 150;                      // metres a second, each second
constexpr double kMargin = 1.8, kLeastPace = 0.06;         // metres up, for each that a foot goes in a moment
constexpr double kDeepestDrop = 0.5, kShortestFoot = 0.13; // as a share of the leg
constexpr double kLongestPadding = 0.15;                   // metres
constexpr double kFlattest = 0.6, kSamePlane = 0.004;      // a normal's y, and metres

struct Probe {
    double moments; // until the foot is there
    double along;   // from the ankle, at 0, to the toe, at 1
    double aside;   // in moments of its travel, for a foot that veers
};

// On even ground only the first is cast, in every other step, and under a planted foot the first three. The
// last two are where it will land.
constexpr double kLands = 1000, kTip = 1.3, kHeel = -0.4;
constexpr Probe kProbes[kMostProbes] = {{8, kTip, 0},      {1, kTip, 0},      {1, kHeel, 0}, {3, kTip, 1.5},
                                        {3, kTip, -1.5},   {3, kHeel, 0},     {5, kTip, 1},  {5, kHeel, -1},
                                        {kLands, kTip, 0}, {kLands, kHeel, 0}};
constexpr size_t kPlantedProbes = 3, kLandingTip = kMostProbes - 2, kLandingHeel = kMostProbes - 1;

// Moves a landing that is astride the edge of a step toward the tread that has more of it.
void clear_edge(Tread& step, const Ground& ground, double tip, double heel, double dt) {
    if (std::abs(tip - heel) < 2 * kClearance)
        return;
    const Vec foot = flat(ground.probes[kLandingTip] - ground.probes[kLandingHeel]);
    const Vec way = dot(step.nudge, step.nudge) > 0 ? unit(step.nudge) : unit(foot);
    step.nudge = limited(step.nudge + way * (0.2 * length(foot) * dt / kMoment), length(foot));
}

} // namespace

void Planter::follow_ground(size_t index, Floats points, Floats normals) {
    Ground& ground = footing.feet[index].ground;
    Tread& step = footing.feet[index].step;
    if (ground.probe_count == 0 && body.age > 0 && stance.grounded && planting.follow_ground) {
        ground.point = step.toe + kUp * ground.height_at(step.toe);
        legs[index].tread = ground.motion = 0;
        return;
    }
    const double level = base + dot(body.slope.value, step.toe - flat(middle));
    const double deepest =
        std::max(kDeepestDrop * legs[index].full, body.rested < 1 ? stance.step_height : 0);
    const double most = planting.follow_ground && body.age > 0
                            ? std::max(kHardestClimb * dt * dt, 0.85 * body.snap)
                            : kUnlimited;

    // How far each probe found the floor above the foot's own plane. It may have found a wall or a drop.
    std::optional<double> rises[kMostProbes];
    std::optional<size_t> under;
    const size_t count = planting.follow_ground && stance.grounded ? points.size() / 3 : 0;
    const auto at = [](Floats rows, size_t i) { return Vec{rows[3 * i], rows[3 * i + 1], rows[3 * i + 2]}; };
    double lowest = kUnlimited, highest = -kUnlimited;
    for (size_t i = 0; i < count; ++i) {
        const Vec point = at(points, i), normal = at(normals, i);
        if (normal.y > kFlattest && point.y < ground.probes[i].y - kSamePlane &&
            point.y > std::min(level, base) - deepest - length(flat(point - middle)) * (body.rested < 1))
            rises[i] = point.y - ground.height_at(point);
        const bool is_alike =
            rises[i] && std::abs(*rises[i]) < kSamePlane && dot(normal, ground.normal) > 0.9999;
        if (!is_alike)
            body.wary = 1;
        if (rises[i] && dot(normal, ground.normal) > 0.99)
            lowest = std::min(lowest, *rises[i]), highest = std::max(highest, *rises[i]);
        if (rises[i] && (count == 1 ? is_alike : kProbes[i].moments == 1) &&
            (!under || *rises[i] > *rises[*under]))
            under = i;
    }
    body.rough = std::max(body.rough, std::min(highest - lowest, 0.5 * stance.step_height));
    if (count == 0 && planting.follow_ground)
        body.wary = std::max(body.wary, 0.2);

    // Along a slope it keeps up exactly. Only what is left, such as a step, takes time.
    const bool has_plane = under || count == 1; // one probe that finds a change only calls for more
    const double last = has_plane ? ground.height_at(step.toe) : ground.point.y;
    const auto approach = [&](double miss) {
        return std::copysign(closing(std::abs(miss), (miss < 0 ? 0.55 : 0.8) * most), miss);
    };
    const double here = under ? *rises[*under] : has_plane ? 0 : level - last;
    double wanted = approach(here);
    if (count > 1 && !step.locked) {
        // It climbs in time for all that is in its way. What it is lifted by already, it need not climb.
        const bool lands = rises[kLandingTip] || rises[kLandingHeel];
        // Among steps it keeps a margin, the more the faster it goes, since it may not go quite as foreseen.
        const double own = length(step.motion) * kMoment / dt;
        const double going = std::max({own, length(velocity) * kMoment, kLeastPace});
        const double aloft = saturated(std::max((step.until / kMoment - 1) / 7, own / kLeastPace - 1.3));
        const double margin = std::min(body.rough, kMargin * going) * aloft;
        const double spare = lands ? 0.25 * std::max(step.clearance - 2 * kClearance, 0.0) : 0;
        wanted = approach(here + margin - spare);
        for (size_t i = 0; i < count; ++i) {
            if (!rises[i] || kProbes[i].moments == 1 || count < kMostProbes)
                continue;
            const double time = std::min(kProbes[i].moments * kMoment, step.until) - 2 * kMoment;
            // Level ground beyond the foot of a slope is above the slope's plane, but is nothing to climb.
            if (*rises[i] > 0 && at(points, i).y < last && time > 5 * kMoment)
                continue;
            const double miss = *rises[i] + (i < kLandingTip ? 0.7 * margin - spare : 0);
            const double even = miss / std::max(time / dt, 1.0);
            wanted = std::max(wanted, std::abs(even) < std::abs(approach(miss)) ? even : approach(miss));
        }
        if (rises[kLandingTip] && rises[kLandingHeel] && step.until < kAiming + 4 * kMoment &&
            body.rough > kClearance)
            clear_edge(step, ground, *rises[kLandingTip], *rises[kLandingHeel], dt);
    }
    ground.motion += std::clamp(wanted - ground.motion, -most, most);
    ground.point = step.toe + kUp * (last + ground.motion);
    legs[index].tread = here - ground.motion;
    const Vec normal = under ? at(normals, *under) : has_plane ? ground.normal : kUp;
    const Vec tilt = normal - ground.normal;
    ground.normal = dot(tilt, tilt) < 1e-8 ? normal : unit(ground.normal + tilt * ease(kTiltRate, dt));
}

void Planter::aim_probes(size_t index) {
    Foot& foot = footing.feet[index];
    const Tread& step = foot.step;
    Ground& ground = foot.ground;
    const bool waits = body.wary == 0 && size_t(body.turn_to_probe) != index % 2;
    ground.probe_count = double(waits ? 0 : body.wary == 0 ? 1 : step.locked ? kPlantedProbes : kMostProbes);
    if (waits)
        return;
    // A foot with no toe, or up on its toes, still takes up some ground.
    const double least = std::min(kShortestFoot * legs[index].full, kLongestPadding);
    const auto padded = [&](Vec span) { return span + ahead * std::max(least - length(span), 0.0); };
    const Vec bare = flat(foot.toe - foot.ankle.place), sole = padded(bare),
              landed = padded(step.landed_sole);
    const Vec ankle = flat(foot.ankle.place) - (sole - bare) * 0.45;
    const Vec landing = step.landing - (landed - step.landed_sole) * 0.45;
    const double until = std::max(step.until, dt);
    for (size_t i = 0; i < ground.cast().size(); ++i) {
        const Probe& probe = kProbes[i];
        Vec place = ankle + sole * probe.along;
        if (!step.locked) {
            // Along the cubic that comes to rest where it will land.
            const double time = std::min(probe.moments * kMoment, until), t = time / until;
            const Vec motion =
                flat(foot.ankle.motion + (foot.toe_motion - foot.ankle.motion) * saturated(probe.along));
            const Vec travel = (landing + landed * probe.along - place) * smooth(t) +
                               motion * (time / dt * (1 - t) * (1 - t));
            place = place + travel + cross(kUp, travel) * (probe.aside / probe.moments * (1 - t));
        }
        const double climbed = std::clamp(std::max(ground.height_at(place) - base, 0.0) +
                                              !step.locked * 0.6 * length(place - ankle),
                                          0.0, length(flat(place - middle)));
        ground.probes[i] = place + kUp * (base + climbed + stance.step_height);
    }
}

} // namespace cinder::anim
