# Stands in for conda-forge's Jolt, which only Microsoft's and Apple's own compilers can link on their platforms.
# SOURCE holds Jolt's `Jolt` folder. If that has only headers, Cinder's physics can be compiled but not linked.
cmake_minimum_required(VERSION 3.25)
project(stand_in_jolt LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

file(GLOB_RECURSE sources ${SOURCE}/Jolt/*.cpp)
list(FILTER sources EXCLUDE REGEX "/ObjectStream/(ObjectStream|TypeDecl)")
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(Jolt ${sources} ${CMAKE_BINARY_DIR}/empty.cpp)
set_target_properties(Jolt PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 32 PREFIX "")
target_include_directories(Jolt SYSTEM PUBLIC ${SOURCE})
target_compile_options(Jolt PRIVATE -O1 -w -fno-rtti -ffp-contract=off)
# As in Jolt's own target, so that a Distribution build and a Release build each try jolt_target.cmake.
target_compile_definitions(Jolt PUBLIC JPH_CROSS_PLATFORM_DETERMINISTIC "$<$<CONFIG:Release,Distribution>:NDEBUG>"
                                       "$<$<CONFIG:Debug,Release>:JPH_PROFILE_ENABLED;JPH_DEBUG_RENDERER>")
if(BUILD_SHARED_LIBS)
  target_compile_definitions(Jolt PUBLIC JPH_SHARED_LIBRARY PRIVATE JPH_BUILD_SHARED_LIBRARY)
endif()

install(TARGETS Jolt EXPORT JoltConfig)
install(EXPORT JoltConfig NAMESPACE Jolt:: DESTINATION lib/cmake/Jolt)
