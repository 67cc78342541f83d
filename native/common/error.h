#pragma once

#include <stdexcept>
#include <string>

namespace cinder {

// One module must be able to catch another's, which some platforms allow only for an exported type.
#ifdef _MSC_VER
#define CINDER_SHARED_TYPE
#else
#define CINDER_SHARED_TYPE __attribute__((visibility("default")))
#endif

// Reaches Python as the class of that name in cinder._errors.
struct CINDER_SHARED_TYPE Error : std::runtime_error {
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
