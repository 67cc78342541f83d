// Keeps an animator's feet on the ground: stride, locks, slopes and steps. It works in the world, on the
// blended pose, and leaves a few transforms that correct that pose.
#pragma once

#include "anim/cycle.h"
#include "anim/limb.h"

namespace cinder::anim {

constexpr size_t kProbesAFoot = 3, kPartsALeg = 4; // thigh, shin, foot and toes

// Doubles only, with no padding: it is hashed as bytes.
struct Footing {
    struct Foot {
        double locked = 0;
        double step = 0; // what is left of an extra step that it takes to catch up, from 1 to 0
        Vec anchor;
        Vec offset, drift; // of the toe from where the pose has it, and how fast that changes
        Vec ground;        // under the toe
        Vec normal = kUp;
        // For the ankle and the toe, above a flat foot: the lowest heights of this plant, lowest first; and
        // how low the last plant settled. A runner's heel may never come down.
        double lowest[2][3] = {}, settled[2] = {};
        Vec probes[kProbesAFoot];
        Vec ankle, toe; // as they are measured: see `foot_joints`
    };

    Foot feet[kFeet];
    Vec origin, carried, way;
    double grip = 0;                               // 1 on the ground, 0 in the air
    double walking = 0;                            // how far the clips' plants decide when a foot is down
    double drop = 0, sinking = 0;                  // of the hips, and how fast they come down
    Transform corrections[1 + kFeet * kPartsALeg]; // in model space; the first is for all but the legs
};

// For each bone, the index of its correction.
std::vector<uint8_t> parts_of_legs(const RigData&, const std::vector<Leg>&);
// `bones` is the pose before any correction. Hits are those of the last footing's probes, if there was one.
Footing next_footing(const Footing* last, const Planting&, const Footfall&, const Affine* bones,
                     const Stance&, Floats hit_points, Floats hit_normals);
void correct_pose(const GraphData&, const Footing&, Affine* bones);

Transform model_to_world(const Stance&);

} // namespace cinder::anim
