#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace cinder {

using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;

// Reaches Python as a numpy array of shape (rows,) or (rows, Width), without a copy.
template <class T, size_t Width = 1>
struct Column {
    std::vector<T> values;

    void reserve(size_t rows) { values.reserve(rows * Width); }
    void push(T value) { values.push_back(value); }
    void push(const std::array<T, Width>& row) {
        for (const T value : row)
            values.push_back(value);
    }
};

// Plain structs, a row each. They reach Python as bytes, which it only keeps or hands to another module.
template <class T>
struct Records : std::vector<T> {
    using std::vector<T>::vector;
};

// Reaches Python as a flat, read-only numpy array, which shares `values` and keeps them alive.
struct SharedFloats {
    std::shared_ptr<const float> values;
    size_t size = 0;
};

} // namespace cinder
