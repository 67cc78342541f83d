#include "common/python.h"
#include "physics/port.h"

using namespace cinder;
using namespace cinder::physics;

namespace {

void bind_enums(nb::module_& m) {
    nb::enum_<ShapeKind>(m, "ShapeKind")
        .value("BOX", ShapeKind::Box)
        .value("SPHERE", ShapeKind::Sphere)
        .value("CAPSULE", ShapeKind::Capsule)
        .value("CYLINDER", ShapeKind::Cylinder)
        .value("HULL", ShapeKind::Hull)
        .value("MESH", ShapeKind::Mesh)
        .value("HEIGHT_FIELD", ShapeKind::HeightField)
        .value("COMPOUND", ShapeKind::Compound);
    nb::enum_<Motion>(m, "Motion")
        .value("STATIC", Motion::Static)
        .value("KINEMATIC", Motion::Kinematic)
        .value("DYNAMIC", Motion::Dynamic);
    nb::enum_<Push>(m, "Push")
        .value("FORCE", Push::Force)
        .value("IMPULSE", Push::Impulse)
        .value("TORQUE", Push::Torque)
        .value("ANGULAR_IMPULSE", Push::AngularImpulse)
        .value("VELOCITY", Push::Velocity)
        .value("ANGULAR_VELOCITY", Push::AngularVelocity);
    nb::enum_<JointKind>(m, "JointKind")
        .value("WELD", JointKind::Weld)
        .value("BALL", JointKind::Ball)
        .value("DISTANCE", JointKind::Distance)
        .value("HINGE", JointKind::Hinge)
        .value("SLIDER", JointKind::Slider)
        .value("CONE", JointKind::Cone)
        .value("SWING_TWIST", JointKind::SwingTwist);
    nb::enum_<Ground>(m, "Ground")
        .value("WALKABLE", Ground::Walkable)
        .value("STEEP", Ground::Steep)
        .value("AIR", Ground::Air);
}

// clang-format off
void bind_descriptions(nb::module_& m) {
    nb::class_<Shape>(m, "Shape")
        .def(nb::init<ShapeKind, Float3, Floats, std::span<const uint32_t>, const std::vector<Shape>&>());
    nb::class_<Filter>(m, "Filter").def(nb::init<uint32_t, bool, bool, Handle>());
    nb::class_<Steering>(m, "Steering").def(nb::init<Float3, bool, bool, bool, float, bool>());
    {
        using T = BodyDesc;
        nb::class_<T>(m, "BodyDesc").def(nb::init<>())
            .FIELD(shape).FIELD(motion).FIELD(layer).FIELD(mass).FIELD(friction).FIELD(restitution)
            .FIELD(linear_damping).FIELD(angular_damping).FIELD(gravity_scale).FIELD(inertia_scale)
            .FIELD(ccd).FIELD(sensor).FIELD(can_sleep).FIELD(user_data);
    }
    {
        using T = JointDesc;
        nb::class_<T>(m, "JointDesc").def(nb::init<>())
            .FIELD(kind).FIELD(anchor).FIELD(other_anchor).FIELD(axis).FIELD(limits).FIELD(swing)
            .FIELD(friction).FIELD(motor_speed).FIELD(motor_strength).FIELD(collide);
    }
    {
        using T = CharacterDesc;
        nb::class_<T>(m, "CharacterDesc").def(nb::init<>())
            .FIELD(height).FIELD(radius).FIELD(crouch_height).FIELD(step_height).FIELD(max_slope_degrees)
            .FIELD(mass).FIELD(strength).FIELD(walk_speed).FIELD(run_speed).FIELD(sprint_speed)
            .FIELD(crouch_speed).FIELD(acceleration).FIELD(braking).FIELD(turn_rate_degrees)
            .FIELD(air_control).FIELD(jump_height).FIELD(time_to_apex).FIELD(fall_multiplier)
            .FIELD(release_multiplier).FIELD(max_fall_speed).FIELD(coyote_time).FIELD(jump_buffer)
            .FIELD(climb_kept).FIELD(stick_to_lifts);
    }
}

void bind_results(nb::module_& m) {
    nb::class_<Snapshot>(m, "Snapshot");
    {
        using T = BodyState;
        nb::class_<T>(m, "BodyState")
            .RESULT(position).RESULT(rotation).RESULT(velocity).RESULT(angular_velocity).RESULT(mass)
            .RESULT(awake);
    }
    {
        using T = JointState;
        nb::class_<T>(m, "JointState")
            .RESULT(kind).RESULT(body).RESULT(other).RESULT(anchor).RESULT(other_anchor).RESULT(axis)
            .RESULT(value);
    }
    {
        using T = CharacterState;
        nb::class_<T>(m, "CharacterState")
            .RESULT(position).RESULT(velocity).RESULT(heading).RESULT(ground).RESULT(ground_normal)
            .RESULT(ground_velocity).RESULT(ground_body).RESULT(crouched).RESULT(jumped)
            .RESULT(ground_part).RESULT(landing_speed).RESULT(step_offset);
    }
    {
        using T = Hits;
        nb::class_<T>(m, "Hits").RESULT(things).RESULT(parts).RESULT(distances).RESULT(points).RESULT(normals);
    }
    {
        using T = Events;
        nb::class_<T>(m, "Events")
            .RESULT(begun).RESULT(points).RESULT(normals).RESULT(speeds).RESULT(impulses).RESULT(ended)
            .RESULT(parts).RESULT(entered).RESULT(left).RESULT(slept).RESULT(woke);
    }
}
// clang-format on

} // namespace

NB_MODULE(physics, m) {
    bind_enums(m);
    bind_descriptions(m);
    bind_results(m);
    m.def("shape_triangles", shape_triangles);

    bind_owner<World>(m, "World", tally)
        .def("__init__",
             [](Owner<World>* self, int workers, uint32_t bodies, uint32_t characters, uint32_t events) {
                 new (self) Owner<World>{make_world(workers, bodies, characters, events), "physics world"};
             })
        .def("port",
             [](Owner<World>& self) {
                 return capsule_of(Port{method_of(self, move_bodies), method_of(self, character_states),
                                        method_of(self, steer_characters), method_of(self, step_with_news),
                                        method_of(self, cast_down), method_of(self, character_courses)});
             })
        .def("fix_capacity", method(fix_capacity))
        .def("set_layers", method(set_layers))
        .def("set_gravity", method(set_gravity))
        .def("gravity", method(gravity))
        .def("step", method(step), WithoutGil())
        .def("contains", method(contains))
        .def("remove", method(cinder::physics::remove))
        .def("name_of", method(name_of))
        .def("add_bodies", method(add_bodies), WithoutGil())
        .def("body_desc", method(body_desc))
        .def("check_body", method(check_body))
        .def("configure_body", method(configure_body))
        .def("body_state", method(body_state))
        .def("read_poses", method(read_poses))
        .def("read_velocities", method(read_velocities))
        .def("teleport_body", method(teleport_body))
        .def("move_bodies", method(move_bodies))
        .def("push_body", method(push_body), nb::arg("body"), nb::arg("kind"), nb::arg("amount"),
             nb::arg("point").none())
        .def("add_joint", method(add_joint))
        .def("all_joints", method(all_joints))
        .def("joint_state", method(joint_state))
        .def("set_motor", method(set_motor))
        .def("add_ragdoll", method(add_ragdoll))
        .def("ragdoll_bodies", method(ragdoll_bodies))
        .def("add_character", method(add_character))
        .def("character_desc", method(character_desc))
        .def("configure_character", method(configure_character))
        .def("steer_character", method(steer_character))
        .def("steer_characters", method(steer_characters))
        .def("drive_characters", method(drive_characters))
        .def("blows", method(blows))
        .def("weaken_characters", method(weaken_characters))
        .def("sense", method(sense))
        .def("strike", method(strike))
        .def("teleport_character", method(teleport_character))
        .def("launch_character", method(launch_character))
        .def("character_state", method(character_state))
        .def("character_record",
             [](Owner<World>& self, Handle handle) {
                 return method(character_states)(self, Handles(&handle, 1));
             })
        .def("character_states", method(character_states))
        .def("cast_rays", method(cast_rays), WithoutGil())
        .def("cast_shape", method(cast_shape))
        .def("overlap_point", method(overlap_point))
        .def("overlap_shape", method(overlap_shape))
        .def("contact_points", method(contact_points))
        .def("events", method(events))
        .def("overflows", method(overflows))
        .def("snapshot", method(snapshot), WithoutGil())
        .def("restore", method(restore), WithoutGil())
        .def("state_bytes", [](Owner<World>& self) { return as_bytes(method(state_bytes)(self)); });
}
