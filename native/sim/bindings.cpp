#include "common/python.h"
#include "sim/drawing.h"
#include "sim/falls.h"
#include "sim/movers.h"
#include "sim/moves.h"
#include "sim/stepper.h"

using namespace cinder;
using namespace cinder::sim;

namespace {

void bind_enums(nb::module_& m) {
    nb::enum_<Action>(m, "Action")
        .value("move_x", Action::move_x)
        .value("move_y", Action::move_y)
        .value("heading", Action::heading)
        .value("jump", Action::jump)
        .value("sprint", Action::sprint)
        .value("walk", Action::walk)
        .value("crouch", Action::crouch)
        .value("strafe", Action::strafe);
    nb::enum_<Behaviour>(m, "Behaviour")
        .value("stand", Behaviour::stand)
        .value("patrol", Behaviour::patrol)
        .value("follow", Behaviour::follow)
        .value("mirror", Behaviour::mirror);
    nb::enum_<Signal>(m, "Signal")
        .value("speed", Signal::speed)
        .value("right_speed", Signal::right_speed)
        .value("forward_speed", Signal::forward_speed)
        .value("wanted_speed", Signal::wanted_speed)
        .value("vertical_speed", Signal::vertical_speed)
        .value("grounded", Signal::grounded)
        .value("crouched", Signal::crouched)
        .value("strafing", Signal::strafing)
        .value("root_motion", Signal::root_motion)
        .value("jumped", Signal::jumped)
        .value("air_time", Signal::air_time)
        .value("starting", Signal::starting)
        .value("angle_to_turn", Signal::angle_to_turn);
}

void bind_move_enums(nb::module_& m) {
    nb::enum_<Trigger>(m, "Trigger")
        .value("press", Trigger::press)
        .value("hold", Trigger::hold)
        .value("release", Trigger::release)
        .value("automatic", Trigger::automatic)
        .value("struck", Trigger::struck);
    nb::enum_<Place>(m, "Place")
        .value("ground", Place::ground)
        .value("air", Place::air)
        .value("wall", Place::wall)
        .value("ledge", Place::ledge);
    nb::enum_<Ending>(m, "Ending")
        .value("on_time", Ending::on_time)
        .value("on_landing", Ending::on_landing)
        .value("on_release", Ending::on_release);
    nb::enum_<Direction>(m, "Direction")
        .value("stick", Direction::stick)
        .value("facing", Direction::facing)
        .value("away", Direction::away);
    nb::enum_<Phase>(m, "Phase")
        .value("idle", Phase::idle)
        .value("windup", Phase::windup)
        .value("active", Phase::active)
        .value("recovery", Phase::recovery);
    nb::enum_<Outcome>(m, "Outcome")
        .value("started", Outcome::started)
        .value("refused", Outcome::refused)
        .value("ended", Outcome::ended)
        .value("activated", Outcome::activated)
        .value("recovering", Outcome::recovering);
    nb::enum_<Reason>(m, "Reason")
        .value("none", Reason::none)
        .value("wrong_place", Reason::wrong_place)
        .value("ledge_too_high", Reason::ledge_too_high)
        .value("not_falling", Reason::not_falling)
        .value("not_pushing", Reason::not_pushing)
        .value("same_wall", Reason::same_wall)
        .value("too_slow", Reason::too_slow)
        .value("too_fast", Reason::too_fast)
        .value("not_during", Reason::not_during)
        .value("no_uses", Reason::no_uses)
        .value("cooldown", Reason::cooldown)
        .value("held_too_briefly", Reason::held_too_briefly)
        .value("busy", Reason::busy)
        .value("queued", Reason::queued)
        .value("taken", Reason::taken)
        .value("root_motion", Reason::root_motion)
        .value("landed", Reason::landed)
        .value("let_go", Reason::let_go)
        .value("cancelled", Reason::cancelled)
        .value("disturbed", Reason::disturbed)
        .value("staggered", Reason::staggered)
        .value("limp", Reason::limp);
}

void bind_moves(nb::module_& m) {
    {
        using T = Window;
        nb::class_<T>(m, "Window")
            .def(nb::init<>())
            .FIELD(start)
            .FIELD(end)
            .FIELD(moves)
            .FIELD(jump)
            .FIELD(follows);
    }
    {
        using T = HitVolume;
        nb::class_<T>(m, "HitVolume")
            .def(nb::init<>())
            .FIELD(bone)
            .FIELD(offset)
            .FIELD(radius)
            .FIELD(push)
            .FIELD(lift)
            .FIELD(stagger)
            .FIELD(phase);
    }
    {
        using T = Move;
        nb::class_<T>(m, "Move")
            .def(nb::init<>())
            .FIELD(column)
            .FIELD(trigger)
            .FIELD(hold_time)
            .FIELD(buffer)
            .FIELD(priority)
            .FIELD(when)
            .FIELD(falling)
            .FIELD(pushing)
            .FIELD(alternate_walls)
            .FIELD(min_speed)
            .FIELD(max_speed)
            .FIELD(reach)
            .FIELD(during)
            .FIELD(uses)
            .FIELD(cooldown)
            .FIELD(windup)
            .FIELD(duration)
            .FIELD(recovery)
            .FIELD(ends)
            .FIELD(windows)
            .FIELD(overlay)
            .FIELD(height)
            .FIELD(distance)
            .FIELD(direction)
            .FIELD(curve)
            .FIELD(momentum)
            .FIELD(gravity)
            .FIELD(steering)
            .FIELD(fall_speed)
            .FIELD(speed)
            .FIELD(crouch)
            .FIELD(climb)
            .FIELD(refills)
            .FIELD(state)
            .FIELD(recovery_state)
            .FIELD(fade)
            .FIELD(hit);
    }
    {
        using T = MoveStep;
        nb::class_<T>(m, "MoveStep")
            .RESULT(moves)
            .RESULT(performers)
            .RESULT(steerings)
            .RESULT(drives)
            .RESULT(holds)
            .RESULT(events);
    }
    nb::class_<Performer>(m, "Performer").def(nb::init<uint32_t, Handle, Handle, double, uint32_t, double>());
    nb::class_<MoveBatch>(m, "MoveBatch")
        .def(nb::init<double, uint32_t, std::vector<std::vector<Move>>, std::vector<Performer>>())
        .def("probes", probes)
        .def("run", run_moves)
        .def("note_motion", note_motion)
        .def("striking", striking)
        .def("strikes", strikes)
        .def("land_hits", land_hits);
    m.def("without_handles", without_handles);
    m.attr("MOVE_STATE_BYTES") = sizeof(MoveState);
    m.attr("PERFORMER_STATE_BYTES") = sizeof(PerformerState);
}

} // namespace

NB_MODULE(sim, m) {
    using namespace nb::literals;
    prepare_module();
    bind_enums(m);
    bind_move_enums(m);
    bind_moves(m);
    using D = double;
    nb::class_<SignalParameter>(m, "SignalParameter")
        .def(nb::init<uint32_t, Signal>(), "parameter"_a, "signal"_a);
    nb::class_<ActionParameter>(m, "ActionParameter")
        .def(nb::init<uint32_t, uint32_t, bool>(), "parameter"_a, "column"_a, "is_trigger"_a);
    nb::class_<Ragdolled>(m, "Ragdolled").def(nb::init<uint32_t, bool>(), "row"_a, "crouched"_a);
    nb::class_<CharacterConfig>(m, "CharacterConfig")
        .def(nb::init<Handle, std::vector<SignalParameter>, std::vector<ActionParameter>, Behaviour, Double3,
                      Double3, D, D, D, D, D, D, Double3, D, D>(),
             "animator"_a, "signals"_a, "actions"_a, "behaviour"_a, "home"_a, "patrol_end"_a, "walk_speed"_a,
             "run_speed"_a, "sprint_speed"_a, "crouch_speed"_a, "height"_a, "step_height"_a, "offset"_a,
             "scale"_a, "facing"_a);
    nb::class_<Batch>(m, "Batch")
        .def(nb::init<double, uint32_t, std::vector<CharacterConfig>>(), "tick"_a, "columns"_a,
             "characters"_a);
    nb::class_<Stepper>(m, "Stepper")
        .def(
            "__init__",
            [](Stepper* self, Batch batch, std::vector<Handle> controllers, nb::object world,
               nb::object system) {
                new (self) Stepper(std::move(batch), std::move(controllers), port_of<physics::Port>(world),
                                   port_of<anim::Port>(system));
            },
            nb::keep_alive<1, 4>(), nb::keep_alive<1, 5>())
        .def("states", &Stepper::states)
        .def("fallen", &Stepper::fallen)
        .def("stances", &Stepper::stances)
        .def("steer", &Stepper::steer, "locomotion"_a, "actions"_a, "given"_a, "mirrored"_a,
             "leader"_a.none())
        .def("step_physics", &Stepper::step_physics, WithoutGil())
        .def("animate", &Stepper::animate, WithoutGil())
        .def("read_player", &Stepper::read_player);
    nb::class_<Mover>(m, "Mover")
        .def(nb::init<Double3, std::array<D, 4>, Double3, Double3, D, D, bool, int32_t>());
    nb::class_<Movers>(m, "Movers")
        .def(
            "__init__",
            [](Movers* self, std::vector<Mover> movers, std::vector<uint32_t> riders, D farthest,
               std::vector<Handle> bodies, nb::object world) {
                new (self) Movers{std::move(movers), std::move(riders), farthest, std::move(bodies),
                                  port_of<physics::Port>(world)};
            },
            nb::keep_alive<1, 6>())
        .def("poses_at", poses_at)
        .def("aim_at", aim_at);
    m.def("places", places);
    m.def("blend_bodies", blend_bodies);
    m.def("place_pieces", place_pieces);
    m.def("blend_places", blend_places);
    m.def("joints_in_world", joints_in_world);
    m.def("chase_ragdolls", chase_ragdolls);
    m.def("steer_rising", steer_rising);
    m.attr("LOCOMOTION_BYTES") = sizeof(Locomotion);
}
