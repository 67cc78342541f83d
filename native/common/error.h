#pragma once

#include <stdexcept>
#include <string>

namespace cinder {

// Reaches Python as the class of that name in cinder._errors.
struct Error : std::runtime_error {
    Error(const char* class_name, const std::string& message)
        : std::runtime_error(message), python_class(class_name) {}
    const char* python_class;
};

inline Error bad_value(const std::string& message) { return {"BadValueError", message}; }
inline Error bad_handle(const std::string& message) { return {"HandleError", message}; }
inline Error over_capacity(const std::string& message) { return {"CapacityError", message}; }

inline void require(bool condition, const char* message) {
    if (!condition)
        throw bad_value(message);
}

} // namespace cinder
