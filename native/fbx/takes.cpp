// Bakes a take's layers, Euler angles and splines into linear keys.
#include "fbx/api.h"
#include "fbx/options.h"
#include "fbx/values.h"

#include <algorithm>
#include <iterator>
#include <new>

namespace cinder::fbx {

namespace {

ufbx_vec3 value_at(ufbx_baked_vec3_list keys, double time) { return ufbx_evaluate_baked_vec3(keys, time); }
ufbx_quat value_at(ufbx_baked_quat_list keys, double time) { return ufbx_evaluate_baked_quat(keys, time); }

// The stated range counts, because takes may be stretches of the same curves. Some state none, or a stale
// one.
std::pair<double, double> range_of(const ufbx_anim& anim) {
    double first = INFINITY, last = -INFINITY;
    for (const ufbx_anim_layer* layer : anim.layers)
        for (const ufbx_anim_value* value : layer->anim_values)
            for (const ufbx_anim_curve* curve : value->curves)
                if (curve && curve->keyframes.count > 1) {
                    first = std::min(first, curve->keyframes[0].time);
                    last = std::max(last, curve->keyframes[curve->keyframes.count - 1].time);
                }
    const double begin = anim.time_begin, end = std::max(anim.time_end, begin);
    const bool unstated = anim.time_end < begin || (begin == 0 && end == 0);
    if (first < last && (unstated || last < begin || first > end))
        return {first, last};
    return {begin, end};
}

// Calls `visit(target, path, keys, constant)` for each curve.
template <class Visit>
void each_curve(const ufbx_scene& scene, const ufbx_baked_anim& baked, Visit visit) {
    const auto is_one = [](ufbx_vec3 v) {
        return std::max({std::abs(v.x - 1), std::abs(v.y - 1), std::abs(v.z - 1)}) < 1e-5;
    };
    for (const ufbx_baked_node& node : baked.nodes) {
        visit(node.typed_id, translation, node.translation_keys, node.constant_translation);
        visit(node.typed_id, rotation, node.rotation_keys, node.constant_rotation);
        // Exporters key every scale, and few are ever anything but one.
        if (!is_one(scene.nodes[node.typed_id]->local_transform.scale) ||
            !std::all_of(node.scale_keys.begin(), node.scale_keys.end(),
                         [&](const ufbx_baked_vec3& key) { return is_one(key.value); }))
            visit(node.typed_id, scale, node.scale_keys, node.constant_scale);
    }
    for (const ufbx_baked_element& element : baked.elements)
        if (const ufbx_blend_channel* channel = ufbx_as_blend_channel(scene.elements[element.element_id]))
            for (const ufbx_baked_prop& prop : element.props)
                if (text(prop.name) == UFBX_DeformPercent)
                    visit(channel->typed_id, blend_weight, prop.keys, prop.constant_value);
}

// The ends of the range, and every key of a changing curve between them.
std::vector<double> key_times(const ufbx_scene& scene, const ufbx_baked_anim& baked, double begin,
                              double end) {
    std::vector<double> all, own, merged;
    each_curve(scene, baked, [&](uint32_t, Path, auto keys, bool constant) {
        own.clear();
        for (size_t i = 0; i < keys.count && !constant; ++i)
            if (keys[i].time > (own.empty() ? begin : own.back()) && keys[i].time < end)
                own.push_back(keys[i].time);
        merged.clear();
        std::set_union(all.begin(), all.end(), own.begin(), own.end(), std::back_inserter(merged));
        all.swap(merged);
    });
    // Times that were rounded to different clocks must not leave keys a few microseconds apart.
    constexpr double margin = 1e-4;
    std::vector<double> times{begin};
    for (const double time : all)
        if (time > times.back() + margin && time < end - margin)
            times.push_back(time);
    if (end > begin)
        times.push_back(end);
    return times;
}

} // namespace

std::optional<Take> Scene::take(size_t index, size_t memory_limit) const {
    const ufbx_scene& scene = loaded();
    const ufbx_anim& anim = *item(scene.anim_stacks, index).anim;
    ufbx_bake_opts options = bake_options(scene);
    // To ufbx a limit of zero is no limit.
    options.temp_allocator.memory_limit = options.result_allocator.memory_limit = memory_limit + 1;
    ufbx_error error{};
    const std::unique_ptr<ufbx_baked_anim, decltype(&ufbx_free_baked_anim)> baked(
        ufbx_bake_anim(&scene, &anim, &options, &error), ufbx_free_baked_anim);
    if (error.type == UFBX_ERROR_MEMORY_LIMIT)
        return std::nullopt;
    if (error.type == UFBX_ERROR_OUT_OF_MEMORY)
        throw std::bad_alloc();
    require(bool(baked), "its curves are damaged");

    const auto [begin, end] = range_of(anim);
    const std::vector<double> times = key_times(scene, *baked, begin, end);
    size_t changing = 0;
    each_curve(scene, *baked, [&](uint32_t, Path, auto, bool constant) { changing += !constant; });
    if (changing * times.size() * sizeof(Float4) > memory_limit)
        return std::nullopt;

    Take take;
    for (const double time : times)
        take.times.push(single(time - begin));
    each_curve(scene, *baked, [&](uint32_t target, Path path, auto keys, bool constant) {
        if (!keys.count)
            return;
        // In a take that only holds still, one curve has to say for how long.
        const size_t count = constant && (changing || !take.curves.values.empty()) ? 1 : times.size();
        const bool turns = path == rotation;
        std::vector<float>& floats = turns ? take.turns.values : take.vectors.values;
        take.curves.push({target, path, uint32_t(count), uint32_t(floats.size() / (turns ? 4 : 3))});
        for (size_t i = 0; i < count; ++i)
            append(floats, value_at(keys, times[i]).v);
    });
    return take;
}

} // namespace cinder::fbx
