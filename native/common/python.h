// What every module's bindings.cpp shares: owners, errors, and arrays in and out.
#pragma once

#include "common/column.h"
#include "common/pool.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstring>
#include <mutex>
#include <span>
#include <thread>

namespace nb = nanobind;

namespace nanobind::detail {

template <class T>
struct type_caster<std::span<const T>> {
    using Array = ndarray<numpy, const T, c_contig, device::cpu>;
    NB_TYPE_CASTER(std::span<const T>, make_caster<Array>::Name)
    make_caster<Array> array;

    bool from_python(handle source, uint32_t flags, cleanup_list* cleanup) noexcept {
        if (!array.from_python(source, flags, cleanup))
            return false;
        value = {array.value.data(), array.value.size()};
        return true;
    }
};

template <class T, size_t Width>
struct type_caster<cinder::Column<T, Width>> {
    using Array = ndarray<numpy, T>;
    using Column = cinder::Column<T, Width>;
    NB_TYPE_CASTER(Column, make_caster<Array>::Name)

    static handle from_cpp(Column column, rv_policy, cleanup_list* cleanup) noexcept {
        auto* kept = new std::vector<T>(std::move(column.values));
        kept->reserve(1); // numpy wants a real pointer even for no rows
        const capsule owner(kept, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
        const size_t shape[] = {kept->size() / Width, Width};
        const Array result(kept->data(), Width == 1 ? 1 : 2, shape, owner);
        return make_caster<Array>::from_cpp(result, rv_policy::reference, cleanup);
    }
};

template <class T>
struct type_caster<cinder::Records<T>> {
    static_assert(std::is_trivially_copyable_v<T>);
    NB_TYPE_CASTER(cinder::Records<T>, const_name("bytes"))

    bool from_python(handle source, uint32_t, cleanup_list*) noexcept {
        if (!PyBytes_Check(source.ptr()) || size_t(PyBytes_Size(source.ptr())) % sizeof(T))
            return false;
        value.resize(size_t(PyBytes_Size(source.ptr())) / sizeof(T));
        if (!value.empty())
            std::memcpy(static_cast<void*>(value.data()), PyBytes_AsString(source.ptr()),
                        value.size() * sizeof(T));
        return true;
    }

    static handle from_cpp(const cinder::Records<T>& rows, rv_policy, cleanup_list*) noexcept {
        return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(rows.data()),
                                         Py_ssize_t(rows.size() * sizeof(T)));
    }
};

template <>
struct type_caster<cinder::SharedFloats> {
    using Array = ndarray<numpy, const float>;
    using Values = std::shared_ptr<const float>;
    NB_TYPE_CASTER(cinder::SharedFloats, make_caster<Array>::Name)

    static handle from_cpp(const cinder::SharedFloats& shared, rv_policy, cleanup_list* cleanup) noexcept {
        const capsule owner(new Values(shared.values),
                            [](void* p) noexcept { delete static_cast<Values*>(p); });
        const Array result(shared.values.get(), 1, &shared.size, owner);
        return make_caster<Array>::from_cpp(result, rv_policy::reference, cleanup);
    }
};

} // namespace nanobind::detail

namespace cinder {

// Like nb::gil_scoped_release, but for one case. Before 3.14, Python ends a daemon thread that asks for the
// GIL during shutdown by unwinding its stack, and unwinding through nanobind aborts the process. So the
// thread is parked on the way out, as later Pythons do themselves.
class GilRelease {
public:
    GilRelease() : thread_(PyEval_SaveThread()) {}
    GilRelease(const GilRelease&) = delete;
    ~GilRelease() noexcept(false) {
        struct ParkIfUnwound {
            bool unwound = true;
            ~ParkIfUnwound() {
                while (unwound)
                    std::this_thread::sleep_for(std::chrono::hours(1));
            }
        } guard;
        PyEval_RestoreThread(thread_);
        guard.unwound = false;
    }

private:
    PyThreadState* thread_;
};

using WithoutGil = nb::call_guard<GilRelease>;

inline nb::bytes as_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

// Long calls release the GIL, so the mutex is what keeps a second Python thread out. It is never held while
// waiting for the GIL.
template <class State>
struct Owner {
    std::shared_ptr<State> state;
    const char* noun;
    std::mutex mutex{};
};

// Turns `R function(State&, ...)` into a method of the owner.
template <class State, class Result, class... Args>
auto method(Result (*function)(State&, Args...)) {
    return [function](Owner<State>& owner, Args... args) -> Result {
        const std::lock_guard lock(owner.mutex);
        if (!owner.state)
            throw bad_handle(std::string("this ") + owner.noun + " is closed; make a new one");
        return function(*owner.state, std::forward<Args>(args)...);
    };
}

// Turns it into a function that has its owner, for a port.
template <class State, class Result, class... Args>
auto method_of(Owner<State>& owner, Result (*function)(State&, Args...)) {
    return
        [&owner, call = method(function)](Args... args) { return call(owner, std::forward<Args>(args)...); };
}

// A port crosses from module to module in a capsule. Whoever opens that must keep the port's owner alive.
template <class Port>
nb::capsule capsule_of(Port port) {
    return nb::capsule(new Port(std::move(port)), Port::kName,
                       [](void* p) noexcept { delete static_cast<Port*>(p); });
}

template <class Port>
Port port_of(nb::handle owner) {
    const nb::object capsule = owner.attr("port")();
    const void* port = PyCapsule_GetPointer(capsule.ptr(), Port::kName);
    if (!port)
        throw nb::python_error();
    return *static_cast<const Port*>(port);
}

inline void prepare_module() {
    // Objects alive at exit are the leak report's business, and it names them better.
    nb::set_leak_warnings(false);
    nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            const nb::object type = nb::module_::import_("cinder._errors").attr(error.python_class);
            PyErr_SetString(type.ptr(), error.what());
        }
    });
}

// The class of an owner, with the methods that all of them have.
template <class State>
auto bind_owner(nb::module_& module, const char* name, std::vector<Tally> (*tally)(State&, bool)) {
    prepare_module();
    nb::class_<Tally>(module, "Tally")
        .def_ro("kind", &Tally::kind)
        .def_ro("made", &Tally::made)
        .def_ro("released", &Tally::released)
        .def_ro("live", &Tally::live);
    nb::class_<Owner<State>> owner(module, name);
    owner.def("tally", method(tally));
    owner.def("close", [](Owner<State>& self) {
        const std::lock_guard lock(self.mutex);
        self.state.reset();
    });
    return owner;
}

} // namespace cinder

// For a chain of nb::class_ calls, with `using T = TheStruct` in scope.
#define FIELD(name) def_rw(#name, &T::name)
#define RESULT(name) def_ro(#name, &T::name)
