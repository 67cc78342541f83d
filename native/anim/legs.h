// What is worked out about a graph's legs as it is compiled.
#pragma once

#include "anim/graph.h"
#include "anim/limb.h"

namespace cinder::anim {

constexpr size_t kPartsALeg = 4; // thigh, shin, foot and toes

// For each bone, the index of its correction: zero for the body, and then each leg's parts.
std::vector<uint8_t> parts_of_legs(const RigData&, const std::vector<Leg>&);
// Finds where each foot stands at rest, and each cycle's timing and direction.
void survey_legs(GraphData&);
// A leg's joints in model space. One that is a single bone has its knee half way down.
Limb limb_of(const Leg&, const Affine* bones);

} // namespace cinder::anim
