cmake_minimum_required(VERSION 3.25)
project(cinder LANGUAGES C CXX)

option(CINDER_WERROR "Treat compiler warnings as errors" OFF)
option(CINDER_SANITIZE "Build with AddressSanitizer and UBSan, as `launch.py sanitize` does" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

set(PACKAGE cinder/_native)
include(platform.cmake)
include(dependencies.cmake)

if(CINDER_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -g1 -D_GLIBCXX_ASSERTIONS)
  # Checks as calls, rather than inline, compile much sooner.
  add_compile_options("$<$<C_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>")
  add_link_options(${sanitizers})
  set(module_options NOSTRIP NOMINSIZE)
endif()

function(cinder_options target)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE ${SYSTEM_DEFINITIONS})
  target_compile_options(${target} PRIVATE ${WARNINGS} ${EXACT_FLOATS} ${OTHER_OPTIONS}
                                           $<$<BOOL:${CINDER_WERROR}>:${WARNINGS_ARE_ERRORS}>)
endfunction()

# One Python module a subsystem: bindings.cpp, over a static library of the folder's other files.
function(cinder_module name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "bindings.cpp$")
  add_library(${name}_core STATIC ${sources})
  cinder_options(${name}_core)
  if(ARGN) # a header that nearly every file includes
    target_precompile_headers(${name}_core PRIVATE ${ARGN})
  endif()
  nanobind_add_module(${name} NB_SUPPRESS_WARNINGS ${module_options} NB_DOMAIN cinder_${name} ${name}/bindings.cpp)
  cinder_options(${name})
  target_link_libraries(${name} PRIVATE ${name}_core)
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "${MODULE_RPATH}")
  install(TARGETS ${name} LIBRARY DESTINATION ${PACKAGE})
endfunction()

cinder_module(physics physics/jolt.h)
target_link_libraries(physics_core PRIVATE Jolt::Jolt)
# Jolt is built without RTTI and nanobind needs it, so no header that bindings.cpp sees may include Jolt.
target_compile_options(physics_core PRIVATE ${NO_RTTI})

cinder_module(anim anim/api.h)
target_link_libraries(anim_core PRIVATE Threads::Threads)
target_compile_definitions(anim_core PRIVATE ${KERNEL_DEFINITION})
set_source_files_properties(anim/kernel_avx2.cpp audio/sinc.cpp PROPERTIES COMPILE_OPTIONS "${VECTOR_OPTIONS}"
                                                                           SKIP_PRECOMPILE_HEADERS ON)

cinder_module(sim sim/api.h)

# stb_vorbis sizes a residue for two coupled channels at most, and so decodes libvorbis's 5.1 as loud noise.
file(READ ${FETCHED}/miniaudio/stb_vorbis.c stb_vorbis)
string(REPLACE "rtype == 2 ? n*2 : n;" "rtype == 2 ? n*ch : n;" stb_vorbis "${stb_vorbis}")
file(WRITE ${CMAKE_BINARY_DIR}/stb_vorbis.new "${stb_vorbis}")
configure_file(${CMAKE_BINARY_DIR}/stb_vorbis.new mended/stb_vorbis.c COPYONLY)

add_library(miniaudio STATIC audio/miniaudio.c)
target_include_directories(miniaudio SYSTEM PRIVATE ${CMAKE_BINARY_DIR}/mended)
target_include_directories(miniaudio SYSTEM PUBLIC ${FETCHED}/miniaudio)
target_compile_definitions(miniaudio PUBLIC MA_NO_ENCODING MA_NO_GENERATION)
target_link_libraries(miniaudio PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
if(CINDER_SANITIZE) # its decoders let samples wrap round in a damaged file, which only sounds bad
  target_compile_options(miniaudio PRIVATE -fno-sanitize=shift,signed-integer-overflow,float-cast-overflow)
endif()
cinder_module(audio)
target_link_libraries(audio_core PRIVATE miniaudio)

add_library(ufbx STATIC ${FETCHED}/ufbx/ufbx.c)
target_include_directories(ufbx SYSTEM PUBLIC ${FETCHED}/ufbx)
# It is given bytes, and so cannot be made to open a file that a model names.
target_compile_definitions(ufbx PRIVATE UFBX_NO_STDIO UFBX_NO_FORMAT_OBJ UFBX_NO_GEOMETRY_CACHE UFBX_NO_SUBDIVISION
                                        UFBX_NO_TESSELLATION)
target_compile_options(ufbx PRIVATE ${EXACT_FLOATS})
if(CINDER_SANITIZE) # otherwise it counts on what the processor does with an oversize shift
  target_compile_definitions(ufbx PRIVATE UFBX_UBSAN)
endif()
cinder_module(fbx)
target_link_libraries(fbx_core PUBLIC ufbx)

# A checkout reads the assets where they lie. Mapping them as a package instead would make the whole checkout
# part of `cinder` in an editable install.
if(NOT SKBUILD_STATE STREQUAL "editable")
  install(DIRECTORY ../assets DESTINATION cinder PATTERN generators EXCLUDE PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY ../docs DESTINATION cinder_panels/manual FILES_MATCHING PATTERN "*.md")
endif()
