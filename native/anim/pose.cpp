#include "anim/pose.h"

#include "anim/arcs.h"

#include <cstdlib>
#include <cstring>

namespace cinder::anim {
namespace {

void append_pose(const RigData& rig, const float* rows, std::vector<float>& out) {
    constexpr float kIdentity[kChannels] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    const size_t bones = rig.bones();
    for (size_t first = 0; first < bones; first += kLanes) {
        float block[kChannels * kLanes];
        for (size_t lane = 0; lane < kLanes; ++lane) {
            const float* row = first + lane < bones ? rows + (first + lane) * kChannels : kIdentity;
            for (size_t c = 0; c < kChannels; ++c)
                block[c * kLanes + lane] = row[c];
        }
        out.insert(out.end(), std::begin(block), std::end(block));
    }
    const float* morphs = rows + bones * kChannels;
    out.insert(out.end(), morphs, morphs + rig.morphs);
}

std::vector<RigData::Link> links_by_depth(Ints parents) {
    std::vector<RigData::Link> links;
    std::vector<uint32_t> depths(parents.size());
    for (uint32_t bone = 0; bone < parents.size(); ++bone)
        if (parents[bone] >= 0) {
            depths[bone] = depths[parents[bone]] + 1;
            links.push_back({bone, uint32_t(parents[bone])});
        }
    std::ranges::stable_sort(links, {}, [&](RigData::Link link) { return depths[link.bone]; });
    return links;
}

Affine affine_at(const float* values) {
    Affine matrix;
    std::memcpy(&matrix, values, sizeof matrix);
    return matrix;
}

const Kernel& chosen_kernel() {
    if (const char* wanted = std::getenv("CINDER_POSE_KERNEL"); wanted && !std::strcmp(wanted, "portable"))
        return portable_kernel;
#if defined(CINDER_HAS_AVX2_KERNEL)
    return avx2_kernel;
#elif defined(CINDER_HAS_NEON_KERNEL)
    return neon_kernel;
#else
    return portable_kernel;
#endif
}

} // namespace

const Kernel& kernel = chosen_kernel();

const char* kernel_name() { return kernel.name; }

Rig::Rig(Ints parents, Floats rest, Ints skin_sizes, Floats skin_to_mesh, Ints joint_bones,
         Floats inverse_binds) {
    RigData rig;
    rig.parents.assign(parents.begin(), parents.end());
    for (size_t bone = 0; bone < rig.bones(); ++bone)
        require(parents[bone] < int32_t(bone), "a skeleton must list parents before their children");
    rig.links = links_by_depth(parents);
    require(rest.size() >= rig.bones() * kChannels, "the rest pose must cover every bone");
    rig.morphs = rest.size() - rig.bones() * kChannels;
    append_pose(rig, rest.data(), rig.rest);
    rig.no_difference.resize(rig.pose_size());
    for (size_t i = 0; i < rig.morph_start(); ++i)
        rig.no_difference[i] = i / kLanes % kChannels >= kRotation + 3 ? 1.0f : 0.0f;

    require(skin_to_mesh.size() == 12 * skin_sizes.size(), "each skin needs one matrix to its mesh");
    constexpr float kIdentity[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    size_t joints = 0;
    for (size_t i = 0; i < skin_sizes.size(); ++i) {
        require(skin_sizes[i] >= 0, "a skin cannot have a negative number of joints");
        const float* matrix = &skin_to_mesh[12 * i];
        rig.skins.push_back({size_t(skin_sizes[i]), {}});
        if (!std::equal(matrix, matrix + 12, kIdentity))
            rig.skins.back().to_mesh = affine_at(matrix);
        joints += skin_sizes[i];
    }
    require(joint_bones.size() == joints && inverse_binds.size() == 12 * joints,
            "each joint of a skin needs a bone and an inverse bind matrix");
    for (size_t i = 0; i < joints; ++i) {
        require(size_t(joint_bones[i]) < rig.bones(), "a skin uses a bone that the skeleton lacks");
        rig.joint_bones.push_back(joint_bones[i]);
        rig.inverse_binds.push_back(affine_at(&inverse_binds[12 * i]));
    }
    data = std::make_shared<const RigData>(std::move(rig));
}

Clip::Clip(const Rig& rig, Floats times, Floats poses, Floats curves, Floats travel) {
    const size_t row = rig.data->bones() * kChannels + rig.data->morphs;
    require(!times.empty() && poses.size() == times.size() * row, "a clip needs one whole pose for each key");
    require(std::ranges::is_sorted(times), "a clip's keys must be in the order of their times");
    require(curves.empty() || curves.size() == 2 * poses.size(), "a curved clip needs two more poses a key");
    require(travel.empty() || travel.size() == 3 * times.size(), "root motion needs three numbers a key");
    ClipData clip{rig.data, {times.begin(), times.end()}, {}, {}, {travel.begin(), travel.end()}, {}};
    clip.poses.reserve(times.size() * rig.data->pose_size());
    for (size_t key = 0; key < times.size(); ++key)
        append_pose(*rig.data, poses.data() + key * row, clip.poses);
    for (size_t at = 0; at < curves.size(); at += row)
        append_pose(*rig.data, curves.data() + at, clip.curves);
    clip.bounds = rotation_bounds(clip);
    data = std::make_shared<const ClipData>(std::move(clip));
}

Between keys_at(const ClipData& clip, float time) {
    const size_t after = std::ranges::upper_bound(clip.times, time) - clip.times.begin();
    const size_t from = after ? after - 1 : 0, to = std::min(after, clip.times.size() - 1);
    return {from, to, from == to ? 0 : (time - clip.times[from]) / (clip.times[to] - clip.times[from])};
}

Sampled to_sampled(const RigData& rig, const float* sum, const Affine* bones) {
    Sampled out;
    out.bones.values.resize(12 * rig.bones());
    out.palette.values.resize(12 * rig.joint_bones.size());
    std::copy_n(bones, rig.bones(), reinterpret_cast<Affine*>(out.bones.values.data()));
    kernel.to_palette(rig, bones, reinterpret_cast<Affine*>(out.palette.values.data()));
    out.morphs.values.assign(sum + rig.morph_start(), sum + rig.pose_size());
    return out;
}

Sampled sample(const Rig& rig, const std::optional<Clip>& clip, float time) {
    std::vector<float> pose = rig.data->rest;
    if (clip) {
        require(clip->data->rig == rig.data, "this clip was cooked for another skeleton");
        std::ranges::fill(pose, 0.0f);
        kernel.add_sample(*clip->data, time, 1, pose.data());
    }
    std::vector<Affine> bones(rig.data->bones());
    kernel.to_model_space(*rig.data, pose.data(), bones.data());
    return to_sampled(*rig.data, pose.data(), bones.data());
}

} // namespace cinder::anim
