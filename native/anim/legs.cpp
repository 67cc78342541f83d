#include "anim/legs.h"

#include "anim/cycle.h"

namespace cinder::anim {
namespace {

std::vector<Affine> bones_at(const RigData& rig, const ClipData* clip, double phase) {
    std::vector<float> pose = clip ? std::vector<float>(rig.pose_size()) : rig.rest;
    if (clip)
        kernel.add_sample(*clip, clip->start() + float(phase - std::floor(phase)) * clip->duration(), 1,
                          pose.data());
    std::vector<Affine> bones(rig.bones());
    kernel.to_model_space(rig, pose.data(), bones.data());
    return bones;
}

// The pose that the graph starts in.
std::vector<Affine> standing_pose(const GraphData& graph) {
    std::vector<float> parameters;
    for (const Parameter& parameter : graph.parameters)
        parameters.push_back(parameter.initial);
    const ClipData* heaviest = nullptr;
    float most = 0, phase = 0;
    visit_leaves(graph, graph.states[graph.layers[0].first_state], parameters.data(), 1,
                 [&](const Node& leaf, const ClipData& clip, float weight) {
                     if (weight > most) {
                         most = weight;
                         heaviest = &clip;
                         phase = clip_phase(graph, leaf, {});
                     }
                 });
    return bones_at(*graph.rig, heaviest, phase);
}

double own_snap(const GraphData& graph, const ClipData& clip) {
    const int steps = int(std::clamp(60 * double(clip.duration()), 3.0, 240.0));
    const size_t legs = graph.planting.legs.size();
    std::vector<Vec> ankles;
    for (int step = 0; step < steps; ++step) {
        const std::vector<Affine> bones =
            bones_at(*graph.rig, &clip, step / (60 * std::max(double(clip.duration()), 0.05)));
        for (const Leg& leg : graph.planting.legs)
            ankles.push_back(limb_of(leg, bones.data()).ankle);
    }
    double most = 0;
    for (size_t i = 2 * legs; i < ankles.size(); ++i)
        most = std::max(most, length(ankles[i] - ankles[i - legs] * 2 + ankles[i - 2 * legs]));
    return most;
}

} // namespace

std::vector<uint8_t> parts_of_legs(const RigData& rig, const std::vector<Leg>& legs) {
    require(legs.size() != 1 && legs.size() <= kMostLegs, "give from 2 to 32 legs, or none");
    std::vector<uint8_t> parts(rig.bones());
    for (size_t i = 0; i < legs.size(); ++i) {
        const uint32_t bones[kPartsALeg] = {legs[i].thigh, legs[i].knee, legs[i].ankle, legs[i].toe};
        for (size_t part = kPartsALeg; part-- > 0;) {
            require(bones[part] < rig.bones(), "a leg has a bone that the skeleton lacks");
            parts[bones[part]] = uint8_t(1 + i * kPartsALeg + part);
        }
    }
    for (size_t bone = 0; bone < rig.bones(); ++bone)
        if (!parts[bone] && rig.parents[bone] >= 0)
            parts[bone] = parts[rig.parents[bone]];
    return parts;
}

void survey_legs(GraphData& graph) {
    std::vector<Leg>& legs = graph.planting.legs;
    if (legs.empty())
        return;
    const std::vector<Affine> standing = standing_pose(graph);
    for (Leg& leg : legs) {
        const Limb limb = limb_of(leg, standing.data());
        const Vec sole = limb.toe - limb.ankle;
        leg.home = {limb.ankle.x, limb.ankle.y, limb.ankle.z};
        leg.home_sole = {sole.x, sole.y, sole.z};
    }
    for (const Node& node : graph.nodes) {
        if (node.clip < 0 || node.cycle < 0)
            continue;
        Cycle& cycle = graph.planting.cycles[node.cycle];
        Vec way;
        for (const Plant& plant : cycle.plants) {
            const double down = laps_at(cycle, plant.down), up = laps_at(cycle, plant.down + plant.length);
            cycle.timed.push_back({plant.foot, float(down / cycle.laps), float((up - down) / cycle.laps)});
            const auto toe = [&](double share) {
                const double phase = plant.down + share * plant.length;
                return limb_of(legs[plant.foot],
                               bones_at(*graph.rig, graph.clips[node.clip].get(), phase).data())
                    .toe;
            };
            if (plant.foot < legs.size())
                way = way + flat(toe(0.2) - toe(0.8));
        }
        cycle.way = {unit(way).x, unit(way).z};
        for (Plant& plant : cycle.timed)
            if (plant.foot < legs.size()) {
                const Leg& leg = legs[plant.foot];
                const double down = cycle.plants[size_t(&plant - cycle.timed.data())].down;
                const Limb landing =
                    limb_of(leg, bones_at(*graph.rig, graph.clips[node.clip].get(), down).data());
                const Limb still = limb_of(leg, standing.data());
                plant.lead = float(dot(landing.ankle - landing.hip - (still.ankle - still.hip), unit(way)));
            }
        cycle.snap = cycle.plants.empty() ? 0 : own_snap(graph, *graph.clips[node.clip]);
    }
}

Limb limb_of(const Leg& leg, const Affine* bones) {
    const auto joint = [&](uint32_t bone) {
        return Vec{bones[bone].m[0][3], bones[bone].m[1][3], bones[bone].m[2][3]};
    };
    if (leg.ankle != leg.knee)
        return {joint(leg.thigh), joint(leg.knee), joint(leg.ankle), joint(leg.toe)};
    const Vec hip = joint(leg.thigh),
              end = widened(bones[leg.ankle])({leg.sole[0], leg.sole[1], leg.sole[2]});
    return {hip, leg.knee == leg.thigh ? (hip + end) * 0.5 : joint(leg.knee), end, end};
}

} // namespace cinder::anim
