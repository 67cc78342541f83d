// Bakes a take's layers, Euler angles and splines into linear keys.
#include "fbx/api.h"
#include "fbx/options.h"
#include "fbx/values.h"

#include <algorithm>
#include <new>

namespace cinder::fbx {

namespace {

ufbx_vec3 value_at(ufbx_baked_vec3_list keys, double time) { return ufbx_evaluate_baked_vec3(keys, time); }
ufbx_quat value_at(ufbx_baked_quat_list keys, double time) { return ufbx_evaluate_baked_quat(keys, time); }

class Cutter {
public:
    // The take's stated range counts, because takes may be stretches of the same curves. Some state none.
    explicit Cutter(const ufbx_baked_anim& baked)
        : begin_(baked.playback_time_begin), end_(baked.playback_time_end) {
        const bool keys_span = baked.key_time_max > baked.key_time_min;
        const bool unstated = begin_ == 0 && end_ == 0;
        if (!(end_ >= begin_) || unstated ||
            (keys_span && (baked.key_time_max < begin_ || baked.key_time_min > end_))) {
            begin_ = baked.key_time_min;
            end_ = std::max(baked.key_time_max, begin_);
        }
        take.duration = end_ - begin_;
    }

    template <class Keys>
    void add(uint32_t target, Path path, Keys keys, bool constant) {
        if (!keys.count)
            return;
        std::vector<float>& values = take.values.values;
        const size_t first = values.size();
        const float last = single(take.duration);
        times_.assign(1, 0.f);
        append(values, value_at(keys, begin_).v);
        // Ends that were rounded to another clock must not leave two keys a few microseconds apart.
        constexpr float margin = 1e-4f;
        for (size_t i = 0; i < keys.count && !constant; ++i) {
            const float time = single(keys[i].time - begin_);
            if (time > std::max(times_.back(), margin) && time < last - margin) {
                times_.push_back(time);
                append(values, keys[i].value.v);
            }
        }
        if (last > 0) {
            times_.push_back(last);
            append(values, value_at(keys, end_).v);
        }
        const auto [timeline, is_new] = timelines_.try_emplace(times_, uint32_t(timelines_.size()));
        if (is_new)
            take.timelines.emplace_back().values = times_;
        take.curves.values.insert(take.curves.values.end(),
                                  {target, path, timeline->second, uint32_t(first)});
    }

    Take take;

private:
    double begin_, end_;
    std::vector<float> times_;
    std::map<std::vector<float>, uint32_t> timelines_;
};

} // namespace

std::optional<Take> Scene::take(size_t index, size_t memory_limit) const {
    const ufbx_scene& scene = loaded();
    ufbx_bake_opts options = bake_options();
    // To ufbx a limit of zero is no limit.
    options.temp_allocator.memory_limit = options.result_allocator.memory_limit = memory_limit + 1;
    ufbx_error error{};
    const std::unique_ptr<ufbx_baked_anim, decltype(&ufbx_free_baked_anim)> baked(
        ufbx_bake_anim(&scene, item(scene.anim_stacks, index).anim, &options, &error), ufbx_free_baked_anim);
    if (error.type == UFBX_ERROR_MEMORY_LIMIT)
        return std::nullopt;
    if (error.type == UFBX_ERROR_OUT_OF_MEMORY)
        throw std::bad_alloc();
    require(bool(baked), "its curves are damaged");

    Cutter cutter(*baked);
    for (const ufbx_baked_node& node : baked->nodes) {
        cutter.add(node.typed_id, translation, node.translation_keys, node.constant_translation);
        cutter.add(node.typed_id, rotation, node.rotation_keys, node.constant_rotation);
        cutter.add(node.typed_id, scale, node.scale_keys, node.constant_scale);
    }
    for (const ufbx_baked_element& element : baked->elements)
        if (const ufbx_blend_channel* channel = ufbx_as_blend_channel(scene.elements[element.element_id]))
            for (const ufbx_baked_prop& prop : element.props)
                if (text(prop.name) == UFBX_DeformPercent)
                    cutter.add(channel->typed_id, blend_weight, prop.keys, prop.constant_value);
    return std::move(cutter.take);
}

} // namespace cinder::fbx
