#include "anim/blending.h"

namespace cinder::anim {
namespace {

// Of a layer above the first.
float showing_weight(const Animator& animator, size_t layer) {
    const Stack& stack = animator.layers[layer];
    const bool is_empty = stack.size() == 1 && animator.graph->states[stack[0].state].root < 0;
    return is_empty ? 0 : layer_weight(animator, layer);
}

struct Blender {
    const Animator& animator;
    const GraphData& graph;
    Scratch& scratch;
    ArcTracker arcs;

    void sample_state(uint32_t layer, const Playing& playing, const std::vector<float>& nothing,
                      std::vector<float>& pose) {
        const State& state = graph.states[playing.state];
        if (state.root < 0) {
            pose = nothing;
            return;
        }
        pose.assign(nothing.size(), 0);
        const std::vector<uint32_t>& wide = graph.wide_in_state[playing.state];
        bool is_first = true;
        visit_leaves(graph, state, animator.parameters.data(), 1,
                     [&](const Node& leaf, const ClipData& clip, float weight) {
                         const float time = clip.start() + clip_phase(graph, leaf, playing) * clip.duration();
                         if (std::exchange(is_first, false) || wide.empty() || !arcs.is_active())
                             return kernel.add_sample(clip, time, weight, pose.data());
                         scratch.leaf.assign(pose.size(), 0);
                         kernel.add_sample(clip, time, 1, scratch.leaf.data());
                         const Blend blend{Blend::leaf, layer, playing.serial,
                                           uint32_t(&leaf - &graph.nodes[0])};
                         arcs.measure(blend, wide, pose.data(), scratch.leaf.data(), weight);
                         kernel.add_sample(clip, time, weight, pose.data());
                         arcs.correct(pose.data());
                     });
    }

    // `nothing` is what a state with no tree shows.
    void sample_stack(uint32_t layer, const std::vector<float>& nothing, std::vector<float>& pose) {
        const Stack& stack = animator.layers[layer];
        sample_state(layer, stack.front(), nothing, pose);
        for (const Playing& each : std::span(stack).subspan(1))
            if (each.fade > 0) {
                sample_state(layer, each, nothing, scratch.state);
                arcs.measure({Blend::fade, layer, each.serial}, graph.wide, pose.data(), scratch.state.data(),
                             each.fade);
                kernel.blend_towards(*graph.rig, scratch.state.data(), each.fade, nullptr, pose.data());
                arcs.correct(pose.data());
            }
    }

    void sample_layers() {
        const RigData& rig = *graph.rig;
        sample_stack(0, rig.rest, scratch.pose);
        for (uint32_t i = 1; i < graph.layers.size(); ++i) {
            const Layer& layer = graph.layers[i];
            const float weight = showing_weight(animator, i);
            if (weight == 0)
                continue;
            sample_stack(i, layer.additive ? rig.no_difference : scratch.pose, scratch.layer);
            arcs.measure({Blend::layer, i}, graph.wide, scratch.pose.data(), scratch.layer.data(), weight,
                         layer.mask.data(), layer.additive);
            const auto apply = layer.additive ? kernel.add_difference : kernel.blend_towards;
            apply(rig, scratch.layer.data(), weight, layer.mask.data(), scratch.pose.data());
            arcs.correct(scratch.pose.data());
        }
    }
};

// Finding arcs costs as much as posing, and most animators have none for most of the time.
bool may_have_arcs(const Animator& animator) {
    const GraphData& graph = *animator.graph;
    for (size_t i = 0; i < animator.layers.size(); ++i) {
        const Stack& stack = animator.layers[i];
        const float weight = i == 0 ? 1 : showing_weight(animator, i);
        if (weight > 0 && !graph.wide.empty() && (weight < 1 || stack.size() > 1))
            return true;
        for (const Playing& each : stack)
            if (weight > 0 && !graph.wide_in_state[each.state].empty())
                return true;
    }
    return false;
}

} // namespace

void blend_pose(const Animator& animator, Scratch& scratch) {
    Blender{animator, *animator.graph, scratch, {animator.arcs.get(), nullptr}}.sample_layers();
    if (animator.inertia.terms)
        add_inertia(*animator.graph->rig, animator.inertia, scratch.state, scratch.pose.data());
}

bool find_arcs(Animator& animator, Scratch& scratch) {
    if (!may_have_arcs(animator)) {
        animator.arcs = nullptr;
        return false;
    }
    std::vector<Arc> found;
    found.reserve(animator.arcs ? animator.arcs->size() : 0);
    Blender blender{animator, *animator.graph, scratch, {animator.arcs.get(), &found}};
    blender.sample_layers();
    const bool is_too_long = blender.arcs.finish();
    animator.arcs = found.empty() ? nullptr : std::make_shared<const std::vector<Arc>>(std::move(found));
    return is_too_long;
}

} // namespace cinder::anim
