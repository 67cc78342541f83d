# The benchmarks' C++ sides. They link the very Jolt that Cinder's build fetched, and are no part of the wheel.
cmake_minimum_required(VERSION 3.21)
project(cinder_baselines LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(Jolt CONFIG REQUIRED)
include(../../native/jolt_target.cmake)

add_executable(jolt_baseline jolt.cpp)
target_link_libraries(jolt_baseline PRIVATE Jolt::Jolt)
if(NOT MSVC)
  target_compile_options(jolt_baseline PRIVATE -Wall -Wextra -fno-rtti -ffp-contract=off)
endif()
