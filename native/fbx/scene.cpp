// Loads the file, and lists its nodes.
#include "fbx/api.h"
#include "fbx/options.h"
#include "fbx/values.h"

#include <new>

namespace cinder::fbx {

Scene::Scene(std::span<const uint8_t> data, size_t memory_limit, uint32_t depth_limit) {
    ufbx_load_opts options = load_options();
    options.temp_allocator.memory_limit = options.result_allocator.memory_limit = memory_limit;
    options.node_depth_limit = depth_limit;
    // ufbx's errors name no place, but its progress does.
    uint64_t offset = 0;
    options.progress_interval_hint = 512;
    options.progress_cb.user = &offset;
    options.progress_cb.fn = [](void* user, const ufbx_progress* progress) {
        *static_cast<uint64_t*>(user) = progress->bytes_read;
        return UFBX_PROGRESS_CONTINUE;
    };
    ufbx_error error{};
    if (ufbx_scene* scene = ufbx_load_memory(data.data(), data.size(), &options, &error))
        scene_ = std::shared_ptr<ufbx_scene>(scene, ufbx_free_scene);
    else if (error.type == UFBX_ERROR_OUT_OF_MEMORY)
        throw std::bad_alloc();
    else
        failure = {error.type == UFBX_ERROR_UNKNOWN ? "" : text(error.description), offset,
                   error.type == UFBX_ERROR_MEMORY_LIMIT || error.type == UFBX_ERROR_NODE_DEPTH_LIMIT};
}

const ufbx_scene& Scene::loaded() const {
    require(bool(scene_), "the FBX file did not load");
    return *scene_;
}

Summary Scene::summary() const {
    const ufbx_scene& scene = loaded();
    Summary summary{scene.nodes.count, scene.settings.frames_per_second, {}, {}, {}};
    for (const ufbx_anim_stack* stack : scene.anim_stacks)
        summary.takes.push_back(text(stack->name));
    for (const ufbx_warning& warning : scene.metadata.warnings)
        if (warning.type != UFBX_WARNING_BAD_UNICODE) // mostly in the author's path, which is not used
            summary.warnings.push_back(text(warning.description));
    summary.unused = {
        {"Cameras", scene.cameras.count},
        {"Lights", scene.lights.count},
        {"Constraints", scene.constraints.count},
        {"Geometry caches", scene.cache_deformers.count},
        {"NURBS surfaces", scene.nurbs_surfaces.count},
    };
    return summary;
}

std::vector<Node> Scene::nodes() const {
    std::vector<Node> nodes;
    for (const ufbx_node* node : loaded().nodes) {
        const auto& [t, r, s] = node->local_transform;
        std::vector<uint32_t> materials;
        for (const ufbx_material* material : node->materials)
            materials.push_back(material->typed_id);
        nodes.push_back({
            .name = text(node->name),
            .parent = node->parent ? int(node->parent->typed_id) : -1,
            .rest = {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z},
            .mesh = node->mesh ? int(node->mesh->typed_id) : -1,
            .materials = std::move(materials),
            .visible = node->visible,
            .is_scale_helper = node->is_scale_helper,
            .is_lod_group = node->attrib_type == UFBX_ELEMENT_LOD_GROUP,
        });
    }
    return nodes;
}

} // namespace cinder::fbx
