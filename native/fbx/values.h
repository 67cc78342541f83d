// From ufbx's types to ours.
#pragma once

#include "common/error.h"

#include <ufbx.h>

#include <cfloat>
#include <cmath>
#include <string>
#include <vector>

namespace cinder::fbx {

inline std::string text(ufbx_string string) { return {string.data, string.length}; }

// Casting a double that no float can hold is undefined. Python refuses the infinity that stands for it.
inline float single(double value) { return std::abs(value) <= FLT_MAX ? float(value) : INFINITY; }

template <size_t Count>
void append(std::vector<float>& floats, const ufbx_real (&values)[Count]) {
    for (const ufbx_real value : values)
        floats.push_back(single(value));
}

template <class List>
const auto& item(const List& list, size_t index) {
    require(index < list.count, "the FBX file has no such element");
    return *list.data[index];
}

} // namespace cinder::fbx
