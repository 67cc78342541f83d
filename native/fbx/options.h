// How ufbx is asked to load and bake. The benchmark's baseline asks for the same.
#pragma once

#include <ufbx.h>

#include <cmath>

namespace cinder::fbx {

inline ufbx_load_opts load_options() {
    ufbx_load_opts options{};
    options.file_format = UFBX_FILE_FORMAT_FBX;
    options.target_axes = ufbx_axes_right_handed_y_up;
    options.target_unit_meters = 1;
    options.space_conversion = UFBX_SPACE_CONVERSION_MODIFY_GEOMETRY;
    options.handedness_conversion_axis = UFBX_MIRROR_AXIS_X; // or a left-handed file gets a negative scale
    options.geometry_transform_handling = UFBX_GEOMETRY_TRANSFORM_HANDLING_MODIFY_GEOMETRY;
    options.inherit_mode_handling = UFBX_INHERIT_MODE_HANDLING_COMPENSATE;
    options.pivot_handling = UFBX_PIVOT_HANDLING_RETAIN;
    options.generate_missing_normals = true;
    options.normalize_normals = true;
    options.clean_skin_weights = true;
    options.use_blender_pbr_material = true;
    return options;
}

// `trim_start_time` stays off: together with scale helpers, it misplaces joints.
inline ufbx_bake_opts bake_options(const ufbx_scene& scene) {
    ufbx_bake_opts options{};
    // For curves with sparse keys only. A multiple of the frame rate adds no times beside the frames' own.
    const double frames = scene.settings.frames_per_second;
    options.resample_rate = frames >= 1 && frames <= 240 ? frames * std::ceil(48 / frames) : 60;
    options.max_keyframe_segments = 1024;
    return options;
}

} // namespace cinder::fbx
