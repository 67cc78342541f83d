# The benchmarks' C++ sides. They use the very Jolt, miniaudio and ufbx that Cinder's build fetched.
cmake_minimum_required(VERSION 3.25)
project(cinder_baselines LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(Jolt CONFIG REQUIRED)
include(../../native/jolt_target.cmake)

add_executable(jolt_baseline jolt.cpp)
target_link_libraries(jolt_baseline PRIVATE Jolt::Jolt)
if(NOT MSVC)
  target_compile_options(jolt_baseline PRIVATE -Wall -Wextra -fno-rtti -ffp-contract=off)
endif()

find_package(Threads REQUIRED)
add_executable(voices_baseline voices.cpp ../../native/audio/miniaudio.c)
target_include_directories(voices_baseline SYSTEM PRIVATE ${CMAKE_PREFIX_PATH}/../miniaudio)
target_compile_definitions(voices_baseline PRIVATE MA_NO_ENCODING MA_NO_GENERATION)
target_link_libraries(voices_baseline PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_executable(fbx_baseline fbx.cpp ${CMAKE_PREFIX_PATH}/../ufbx/ufbx.c)
target_include_directories(fbx_baseline SYSTEM PRIVATE ${CMAKE_PREFIX_PATH}/../ufbx)
target_include_directories(fbx_baseline PRIVATE ../../native)
