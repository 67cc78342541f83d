#include "common/python.h"
#include "fbx/api.h"

#include <nanobind/stl/map.h>

using namespace cinder;
using namespace cinder::fbx;

// Each use of an array's attribute makes a copy that numpy owns.
#define ARRAY(name) def_prop_ro(#name, [](const T& self) { return self.name; }, nb::rv_policy::move)

namespace {

void bind_meshes(nb::module_& m) {
    {
        using T = Part;
        nb::class_<T>(m, "Part")
            .RESULT(material_slot)
            .ARRAY(points)
            .ARRAY(normals)
            .ARRAY(colors)
            .ARRAY(uvs)
            .ARRAY(triangles);
    }
    {
        using T = Shape;
        nb::class_<T>(m, "Shape")
            .RESULT(name)
            .RESULT(channel_name)
            .RESULT(channel)
            .RESULT(channel_weight)
            .RESULT(full_at)
            .ARRAY(points)
            .ARRAY(offsets)
            .ARRAY(normal_offsets);
    }
    using T = Mesh;
    nb::class_<T>(m, "Mesh")
        .ARRAY(points)
        .RESULT(parts)
        .RESULT(uv_sets)
        .RESULT(shapes)
        .RESULT(joint_nodes)
        .ARRAY(inverse_binds)
        .ARRAY(joints)
        .ARRAY(weights)
        .RESULT(most_weights)
        .RESULT(dual_quaternions)
        .RESULT(has_lines)
        .RESULT(made_normals);
}

void bind_materials(nb::module_& m) {
    {
        using T = Texture;
        nb::class_<T>(m, "Texture")
            .RESULT(name)
            .RESULT(relative_path)
            .RESULT(absolute_path)
            .RESULT(uv_set)
            .RESULT(transform)
            .RESULT(clamps)
            .RESULT(embedded_size);
    }
    {
        using T = Property;
        nb::class_<T>(m, "Property").RESULT(value).RESULT(texture);
    }
    using T = Material;
    nb::class_<T>(m, "Material").RESULT(name).RESULT(is_pbr).RESULT(double_sided).RESULT(properties);
}

void bind_scene_parts(nb::module_& m) {
    {
        using T = Node;
        nb::class_<T>(m, "Node")
            .RESULT(name)
            .RESULT(parent)
            .RESULT(rest)
            .RESULT(mesh)
            .RESULT(materials)
            .RESULT(visible)
            .RESULT(is_scale_helper)
            .RESULT(is_lod_group);
    }
    {
        using T = Take;
        nb::class_<T>(m, "Take").ARRAY(times).ARRAY(curves).ARRAY(vectors).ARRAY(turns);
    }
    {
        using T = Summary;
        nb::class_<T>(m, "Summary")
            .RESULT(nodes)
            .RESULT(frames_per_second)
            .RESULT(takes)
            .RESULT(warnings)
            .RESULT(unused);
    }
    using T = Failure;
    nb::class_<T>(m, "Failure").RESULT(reason).RESULT(offset).RESULT(too_large);
}

} // namespace

NB_MODULE(fbx, m) {
    using namespace nb::literals;
    prepare_module();
    bind_meshes(m);
    bind_materials(m);
    bind_scene_parts(m);
    nb::class_<Scene>(m, "Scene")
        .def(nb::init<std::span<const uint8_t>, size_t, uint32_t>(), "data"_a, "memory_limit"_a,
             "depth_limit"_a, WithoutGil())
        .def_ro("failure", &Scene::failure)
        .def("summary", &Scene::summary)
        .def("nodes", &Scene::nodes, WithoutGil())
        .def("mesh_bytes", &Scene::mesh_bytes)
        .def("mesh", &Scene::mesh, WithoutGil())
        .def("material", &Scene::material)
        .def("texture", &Scene::texture)
        .def("embedded", &Scene::embedded, WithoutGil())
        .def("take", &Scene::take, "index"_a, "memory_limit"_a, WithoutGil());
}
