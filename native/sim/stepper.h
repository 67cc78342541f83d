// The native part of each of the tick's phases. It carries the characters' records between the physics, the
// animators and the functions of api.h, so that a phase is one call from Python.
#pragma once

#include "anim/port.h"
#include "physics/port.h"
#include "sim/api.h"

namespace cinder::sim {

class Stepper {
public:
    Stepper(Batch, std::vector<Handle> controllers, physics::Port, anim::Port);

    States states() const { return physics_.character_states(controllers_); }
    std::vector<uint32_t> fallen() const { return sim::fallen(batch_, states()); }
    Records<anim::Stance> stances() const { return std::get<0>(sim::stances(batch_, states(), {})); }

    // Chooses the actions, and steers each controller by them. Followers go to the `leader`, or the player.
    std::tuple<ActionTable, Records<Locomotion>, Records<physics::Steering>>
    steer(Records<Locomotion>, ActionTable previous, const std::vector<Given>&,
          const std::vector<double>& mirrored, std::optional<Double3> leader) const;
    // Returns whether anything began to touch, whether a sensor had news, and the player's landing speed.
    std::tuple<bool, bool, float> step_physics() const;
    // Sets the parameters, updates the animators, keeps their root motion and plants their feet.
    std::tuple<Records<Locomotion>, std::optional<anim::Fired>>
    animate(Records<Locomotion>, const ActionTable&, const std::vector<Ragdolled>&,
            const Records<anim::Hold>&, bool pose, uint32_t ground_mask) const;
    // The player's state, the body under it, and its `foot_joints`.
    std::tuple<States, Handle, Records<double>> read_player() const;

private:
    void plant_feet(const States&, const Courses&, const std::vector<Ragdolled>&, uint32_t ground_mask) const;

    Batch batch_;
    std::vector<Handle> controllers_, animators_;
    physics::Port physics_;
    anim::Port animation_;
};

} // namespace cinder::sim
