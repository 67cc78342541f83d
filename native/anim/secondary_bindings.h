// The part of bindings.cpp that binds secondary_api.h.
#pragma once

#include "anim/secondary_api.h"
#include "common/python.h"

namespace cinder::anim::secondary {

inline void bind(nb::module_& m, nb::class_<Owner<System>> system) {
    using namespace nb::literals;
    using D = double;
    using Indices = std::vector<uint32_t>;
    nb::class_<Part>(m, "Part").def(nb::init<uint32_t, int32_t, D, D, D, D, Matrix, bool>(), "bone"_a,
                                    "parent"_a, "mass"_a, "radius"_a, "half_length"_a, "swing"_a, "on_bone"_a,
                                    "is_trunk"_a);
    nb::class_<Support>(m, "Support").def(nb::init<std::array<uint32_t, 3>, Double3>(), "bones"_a, "sole"_a);
    nb::class_<RagdollData>(m, "RagdollData")
        .def(nb::init<std::vector<Part>, std::vector<Support>, std::vector<int32_t>, Indices,
                      std::vector<int32_t>, Indices, Matrix, D>(),
             "parts"_a, "legs"_a, "segments"_a, "carriers"_a, "parents"_a, "order"_a, "placement"_a,
             "height"_a);
    nb::class_<Ragdoll>(m, "Ragdoll").def(nb::init<RagdollData>());
    nb::class_<GetUp>(m, "GetUp")
        .def(nb::init<std::optional<Clip>, D, D, D, bool>(), "clip"_a.none(), "seconds"_a, "fade_in"_a,
             "fade_out"_a, "starts_lying"_a)
        .def_ro("seconds", &GetUp::seconds);
    nb::class_<Gaze>(m, "Gaze").def(nb::init<Indices, Double3, D, D, D, D, D>(), "bones"_a, "forward"_a,
                                    "strength"_a, "most_yaw"_a, "most_pitch"_a, "seconds"_a, "glance"_a);
    nb::class_<Collider>(m, "Collider")
        .def(nb::init<uint32_t, Double3, Double3>(), "bone"_a, "start"_a, "end"_a);
    nb::class_<Spring>(m, "Spring")
        .def(nb::init<uint32_t, int32_t, Double3, int32_t, D, D, D, D, Double3,
                      std::vector<std::pair<uint32_t, D>>>(),
             "bone"_a, "tip_bone"_a, "tip"_a, "center"_a, "stiffness"_a, "drag"_a, "headwind"_a, "radius"_a,
             "gravity"_a, "colliders"_a);
    nb::class_<Physique>(m, "Physique")
        .def(nb::init<uint32_t, Double3, D, Gaze, std::vector<Spring>, std::vector<Collider>, D>(), "bones"_a,
             "ahead"_a, "eye_height"_a, "gaze"_a, "springs"_a, "colliders"_a, "spring_strength"_a);
    nb::class_<Cast>(m, "Cast").def(nb::init<std::vector<Handle>, std::vector<Physique>, Indices>(),
                                    "animators"_a, "physiques"_a, "physique_of"_a);
    m.attr("NOT_TOLD") = kNotTold;
    m.attr("AT_POINT") = kAtPoint;
    system.def("finish_poses", method(finish_poses), WithoutGil())
        .def("shove", method(shove), "animator"_a, "ragdoll"_a, "velocity"_a, "point"_a.none(), "strength"_a,
             "reeling"_a, "control"_a)
        .def("go_limp", method(go_limp))
        .def("is_face_up", method(is_face_up))
        .def("get_up", method(get_up))
        .def("stand", method(stand))
        .def("demands", method(demands));
}

} // namespace cinder::anim::secondary
