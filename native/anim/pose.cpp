#include "anim/pose.h"

#include <cmath>
#include <cstring>

namespace cinder::anim {
namespace {

constexpr size_t kRotation = 3, kScale = 7;
using Group = float[kChannels][kLanes];

const Group* groups_of(const float* pose) { return reinterpret_cast<const Group*>(pose); }

Affine operator*(const Affine& a, const Affine& b) {
    Affine out;
    for (size_t row = 0; row < 3; ++row) {
        const float shift[4] = {0, 0, 0, a.m[row][3]};
        for (size_t c = 0; c < 4; ++c)
            out.m[row][c] =
                a.m[row][0] * b.m[0][c] + a.m[row][1] * b.m[1][c] + a.m[row][2] * b.m[2][c] + shift[c];
    }
    return out;
}

void add_group(const Group& a, const Group& b, float t, float weight, Group& __restrict sum) {
    for (const size_t first : {size_t(0), kScale})
        for (size_t c = first; c < first + 3; ++c)
            for (size_t i = 0; i < kLanes; ++i)
                sum[c][i] += weight * (a[c][i] + t * (b[c][i] - a[c][i]));

    // A straight line between quaternions lags near the keys. This bend of t cancels that to third order,
    // so the result is slerp's within 1e-5 for the turns that cooking leaves between keys.
    const float bend = t * (1 - t) * (1 - 2 * t) / 3;
    for (size_t i = 0; i < kLanes; ++i) {
        float cosine = 0, length = 0, agreement = 0, q[4];
        for (size_t c = 0; c < 4; ++c)
            cosine += a[kRotation + c][i] * b[kRotation + c][i];
        const float u = t + bend * (1 - cosine);
        for (size_t c = 0; c < 4; ++c) {
            q[c] = a[kRotation + c][i] + u * (b[kRotation + c][i] - a[kRotation + c][i]);
            length += q[c] * q[c];
            agreement += q[c] * sum[kRotation + c][i];
        }
        // The sign puts q on the short arc from what is already there.
        const float scale = std::copysign(weight / std::sqrt(length), agreement);
        for (size_t c = 0; c < 4; ++c)
            sum[kRotation + c][i] += q[c] * scale;
    }
}

float on_curve(float a, float b, float c, float d, float t) {
    return a + t * (b - a) + t * (1 - t) * (c + t * d);
}

void add_curved(const RigData& rig, const float* a, const float* b, const float* c, float t, float weight,
                float* sum) {
    const float* d = c + rig.pose_size();
    for (size_t group = 0, at = 0; group < rig.groups(); ++group) {
        Group point;
        for (auto& row : point)
            for (size_t i = 0; i < kLanes; ++i, ++at)
                row[i] = on_curve(a[at], b[at], c[at], d[at], t);
        // A spline from q to -q passes through zero, which is no rotation and cannot be normalised.
        for (size_t i = 0; i < kLanes; ++i) {
            float length = 0;
            for (size_t k = kRotation; k < kScale; ++k)
                length += point[k][i] * point[k][i];
            if (length < 1e-24f)
                point[kRotation + 3][i] = 1;
        }
        add_group(point, point, 0, weight, reinterpret_cast<Group*>(sum)[group]);
    }
    for (size_t i = rig.morph_start(); i < rig.pose_size(); ++i)
        sum[i] += weight * on_curve(a[i], b[i], c[i], d[i], t);
}

using Lanes = float[kLanes];

void blend_group(const Group& __restrict b, const Lanes& __restrict t, Group& __restrict a) {
    for (const size_t first : {size_t(0), kScale})
        for (size_t c = first; c < first + 3; ++c)
            for (size_t i = 0; i < kLanes; ++i)
                a[c][i] += t[i] * (b[c][i] - a[c][i]);
    for (size_t i = 0; i < kLanes; ++i) {
        float aa = 0, bb = 0, ab = 0;
        for (size_t c = kRotation; c < kScale; ++c) {
            aa += a[c][i] * a[c][i];
            bb += b[c][i] * b[c][i];
            ab += a[c][i] * b[c][i];
        }
        const float keep = (1 - t[i]) / std::sqrt(aa), take = std::copysign(t[i] / std::sqrt(bb), ab);
        for (size_t c = kRotation; c < kScale; ++c)
            a[c][i] = keep * a[c][i] + take * b[c][i];
    }
}

void add_difference_group(const Group& __restrict d, const Lanes& __restrict t, Group& __restrict a) {
    for (size_t i = 0; i < kLanes; ++i) {
        for (size_t c = 0; c < 3; ++c) {
            a[c][i] += t[i] * d[c][i];
            a[kScale + c][i] *= 1 + t[i] * (d[kScale + c][i] - 1);
        }
        const float length =
            std::sqrt(d[3][i] * d[3][i] + d[4][i] * d[4][i] + d[5][i] * d[5][i] + d[6][i] * d[6][i]);
        const float k = std::copysign(t[i] / length, d[6][i]);
        const float x = k * d[3][i], y = k * d[4][i], z = k * d[5][i], w = k * d[6][i] + 1 - t[i];
        const float ax = a[3][i], ay = a[4][i], az = a[5][i], aw = a[6][i];
        a[3][i] = aw * x + ax * w + ay * z - az * y;
        a[4][i] = aw * y - ax * z + ay * w + az * x;
        a[5][i] = aw * z + ax * y - ay * x + az * w;
        a[6][i] = aw * w - ax * x - ay * y - az * z;
    }
}

template <class OnGroup, class OnMorph>
void combine(const RigData& rig, const float* other, float weight, const float* mask, float* pose,
             OnGroup on_group, OnMorph on_morph) {
    size_t at = 0;
    const auto next_weight = [&] { return mask ? weight * mask[at++] : weight; };
    for (size_t group = 0; group < rig.groups(); ++group) {
        Lanes weights;
        std::ranges::generate(weights, next_weight);
        on_group(groups_of(other)[group], weights, reinterpret_cast<Group*>(pose)[group]);
    }
    for (size_t i = rig.morph_start(); i < rig.pose_size(); ++i)
        pose[i] += next_weight() * on_morph(pose[i], other[i]);
}

void to_matrices(const Group& __restrict g, float (&__restrict out)[12][kLanes]) {
    for (size_t i = 0; i < kLanes; ++i) {
        const float x = g[3][i], y = g[4][i], z = g[5][i], w = g[6][i];
        const float k = 2 / (x * x + y * y + z * z + w * w);
        const float sx = g[kScale][i], sy = g[kScale + 1][i], sz = g[kScale + 2][i];
        out[0][i] = (1 - k * (y * y + z * z)) * sx;
        out[1][i] = k * (x * y - z * w) * sy;
        out[2][i] = k * (x * z + y * w) * sz;
        out[3][i] = g[0][i];
        out[4][i] = k * (x * y + z * w) * sx;
        out[5][i] = (1 - k * (x * x + z * z)) * sy;
        out[6][i] = k * (y * z - x * w) * sz;
        out[7][i] = g[1][i];
        out[8][i] = k * (x * z - y * w) * sx;
        out[9][i] = k * (y * z + x * w) * sy;
        out[10][i] = (1 - k * (x * x + y * y)) * sz;
        out[11][i] = g[2][i];
    }
}

void append_pose(const RigData& rig, const float* rows, std::vector<float>& out) {
    constexpr float kIdentity[kChannels] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    for (size_t first = 0; first < rig.bones(); first += kLanes)
        for (size_t c = 0; c < kChannels; ++c)
            for (size_t bone = first; bone < first + kLanes; ++bone)
                out.push_back(bone < rig.bones() ? rows[bone * kChannels + c] : kIdentity[c]);
    const float* morphs = rows + rig.bones() * kChannels;
    out.insert(out.end(), morphs, morphs + rig.morphs);
}

Affine affine_at(const float* values) {
    Affine matrix;
    std::memcpy(&matrix, values, sizeof matrix);
    return matrix;
}

} // namespace

Rig::Rig(Ints parents, Floats rest, Ints skin_sizes, Floats skin_to_mesh, Ints joint_bones,
         Floats inverse_binds) {
    RigData rig;
    rig.parents.assign(parents.begin(), parents.end());
    for (size_t bone = 0; bone < rig.bones(); ++bone)
        require(parents[bone] < int32_t(bone), "a skeleton must list parents before their children");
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
    ClipData clip{rig.data, {times.begin(), times.end()}, {}, {}, {travel.begin(), travel.end()}};
    clip.poses.reserve(times.size() * rig.data->pose_size());
    for (size_t key = 0; key < times.size(); ++key)
        append_pose(*rig.data, poses.data() + key * row, clip.poses);
    for (size_t at = 0; at < curves.size(); at += row)
        append_pose(*rig.data, curves.data() + at, clip.curves);
    data = std::make_shared<const ClipData>(std::move(clip));
}

Between keys_at(const ClipData& clip, float time) {
    const size_t after = std::ranges::upper_bound(clip.times, time) - clip.times.begin();
    const size_t from = after ? after - 1 : 0, to = std::min(after, clip.times.size() - 1);
    return {from, to, from == to ? 0 : (time - clip.times[from]) / (clip.times[to] - clip.times[from])};
}

void add_sample(const ClipData& clip, float time, float weight, float* sum) {
    const RigData& rig = *clip.rig;
    const auto [from, to, t] = keys_at(clip, time);
    const float* a = clip.poses.data() + from * rig.pose_size();
    const float* b = clip.poses.data() + to * rig.pose_size();
    if (!clip.curves.empty())
        return add_curved(rig, a, b, clip.curves.data() + 2 * from * rig.pose_size(), t, weight, sum);
    for (size_t group = 0; group < rig.groups(); ++group)
        add_group(groups_of(a)[group], groups_of(b)[group], t, weight, reinterpret_cast<Group*>(sum)[group]);
    for (size_t i = rig.morph_start(); i < rig.pose_size(); ++i)
        sum[i] += weight * (a[i] + t * (b[i] - a[i]));
}

void blend_towards(const RigData& rig, const float* target, float weight, const float* mask, float* pose) {
    combine(rig, target, weight, mask, pose, blend_group, [](float from, float to) { return to - from; });
}

void add_difference(const RigData& rig, const float* difference, float weight, const float* mask,
                    float* pose) {
    combine(rig, difference, weight, mask, pose, add_difference_group, [](float, float by) { return by; });
}

void to_model_space(const RigData& rig, const float* sum, Affine* bones) {
    for (size_t group = 0; group < rig.groups(); ++group) {
        float columns[12][kLanes];
        to_matrices(groups_of(sum)[group], columns);
        for (size_t i = 0, bone = group * kLanes; i < kLanes && bone < rig.bones(); ++i, ++bone) {
            Affine local;
            for (size_t c = 0; c < 12; ++c)
                local.m[c / 4][c % 4] = columns[c][i];
            const int32_t parent = rig.parents[bone];
            bones[bone] = parent < 0 ? local : bones[parent] * local;
        }
    }
}

void to_palette(const RigData& rig, const Affine* bones, Affine* palette) {
    size_t joint = 0;
    for (const RigData::Skin& skin : rig.skins)
        for (const size_t end = joint + skin.joints; joint < end; ++joint) {
            const Affine moved = bones[rig.joint_bones[joint]] * rig.inverse_binds[joint];
            palette[joint] = skin.to_mesh ? *skin.to_mesh * moved : moved;
        }
}

Sampled to_sampled(const RigData& rig, const float* sum) {
    Sampled out;
    out.bones.values.resize(12 * rig.bones());
    out.palette.values.resize(12 * rig.joint_bones.size());
    auto* bones = reinterpret_cast<Affine*>(out.bones.values.data());
    to_model_space(rig, sum, bones);
    to_palette(rig, bones, reinterpret_cast<Affine*>(out.palette.values.data()));
    out.morphs.values.assign(sum + rig.morph_start(), sum + rig.pose_size());
    return out;
}

Sampled sample(const Rig& rig, const std::optional<Clip>& clip, float time) {
    std::vector<float> pose = rig.data->rest;
    if (clip) {
        require(clip->data->rig == rig.data, "this clip was cooked for another skeleton");
        std::ranges::fill(pose, 0.0f);
        add_sample(*clip->data, time, 1, pose.data());
    }
    return to_sampled(*rig.data, pose.data());
}

} // namespace cinder::anim
