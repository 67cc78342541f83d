// An animator's trees, fades and layers, blended into one local pose.
#pragma once

#include "anim/animator.h"

namespace cinder::anim {

// Leaves the local pose in `scratch.pose`.
void blend_pose(const Animator&, Scratch& scratch);
// Brings the animator's arcs up to date, and returns whether any has grown too long to keep.
bool find_arcs(Animator&, Scratch&);

} // namespace cinder::anim
