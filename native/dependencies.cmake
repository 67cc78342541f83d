# Fetches Jolt, SDL3, miniaudio and ufbx, and puts the shared libraries and licences in the wheel.

set(FETCHED ${CMAKE_BINARY_DIR}/fetched CACHE PATH "Where downloads are kept; builds can share one")
# What happens to be installed is never used unasked: another Jolt moves bodies differently.
set(CINDER_JOLT "" CACHE PATH "The prefix of a Jolt of your own, to use instead of the pinned one")
set(CINDER_SDL "" CACHE PATH "The prefix of an SDL3 of your own, to use instead of the pinned one")

if(NOT CONDA_PLATFORM AND NOT (CINDER_JOLT AND CINDER_SDL))
  message(FATAL_ERROR "There is no ready-made Jolt for ${PLATFORM_NAME}. Install Jolt 5.5 and SDL 3.4 yourself, and set "
                      "CMAKE_ARGS to \"-DCINDER_JOLT=PREFIX -DCINDER_SDL=PREFIX\". docs/platforms.md has the steps.")
endif()

set(wanted miniaudio ufbx)
set(jolt_prefix ${CINDER_JOLT})
set(sdl_prefix ${CINDER_SDL})
if(NOT CINDER_JOLT)
  list(APPEND wanted jolt-physics)
  set(jolt_prefix ${FETCHED}/prefix ${FETCHED}/prefix/Library)
endif()
if(NOT CINDER_SDL)
  list(APPEND wanted ${SDL_PACKAGES})
  set(sdl_prefix ${FETCHED}/prefix ${FETCHED}/prefix/Library)
endif()

message(STATUS "Fetching ${wanted} for ${PLATFORM_NAME}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS fetch_dependencies.py)
execute_process(COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/fetch_dependencies.py ${FETCHED}
                        "${CONDA_PLATFORM}" ${wanted} COMMAND_ERROR_IS_FATAL ANY)
unset(Jolt_DIR CACHE) # or a build folder would keep to the first that it found
unset(SDL3_DIR CACHE)
find_package(Jolt CONFIG REQUIRED PATHS ${jolt_prefix} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_package(SDL3 CONFIG REQUIRED COMPONENTS SDL3-shared PATHS ${sdl_prefix} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

include(jolt_target.cmake)
include(bundling.cmake)

get_target_property(jolt_version Jolt::Jolt VERSION)
get_target_property(jolt_config Jolt::Jolt BUILT_AS)
get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
if(JPH_DOUBLE_PRECISION IN_LIST jolt_definitions)
  message(FATAL_ERROR "The Jolt in ${CINDER_JOLT} has double precision, which Cinder cannot use. Build it without.")
elseif(NOT jolt_version VERSION_EQUAL 5.5.0 OR NOT JPH_CROSS_PLATFORM_DETERMINISTIC IN_LIST jolt_definitions)
  message(WARNING "Cinder is made for Jolt 5.5.0 built with CROSS_PLATFORM_DETERMINISTIC, and the Jolt ${jolt_version} in "
                  "${CINDER_JOLT} is not that. It may not compile, and takes from other builds may replay differently.")
endif()

get_target_property(jolt_type Jolt::Jolt TYPE)
if(jolt_type STREQUAL "SHARED_LIBRARY")
  get_target_property(jolt Jolt::Jolt IMPORTED_LOCATION_${jolt_config})
  get_target_property(jolt_name Jolt::Jolt IMPORTED_SONAME_${jolt_config})
  if(NOT jolt_name) # a DLL has none
    set(jolt_name ${jolt})
  endif()
  cmake_path(GET jolt_name FILENAME jolt_name)
  bundle_library(${jolt} ${jolt_name})
endif()
get_target_property(sdl SDL3::SDL3-shared LOCATION)
bundle_library(${sdl} ${SDL_NAME})

# For `cinder doctor`.
string(TOLOWER ${jolt_config} jolt_config)
file(GENERATE OUTPUT build.txt CONTENT "Built for: ${PLATFORM_NAME}
Compiler: ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}
Jolt: ${jolt_version}, a ${jolt_config} build$<$<BOOL:${CINDER_JOLT}>: of your own>
SDL: ${SDL3_VERSION}$<$<BOOL:${CINDER_SDL}>:, your own>
")
install(FILES ${CMAKE_BINARY_DIR}/build.txt DESTINATION ${PACKAGE}/lib)

install(DIRECTORY ${FETCHED}/licenses DESTINATION ${PACKAGE})
install(FILES fbx/ufbx.LICENSE DESTINATION ${PACKAGE}/licenses/ufbx RENAME LICENSE) # its source has no notice
file(GLOB nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_licence} DESTINATION ${PACKAGE}/licenses/nanobind)
# robin-map's only copy of its licence is the head of its header.
file(STRINGS ${nanobind_DIR}/../ext/robin_map/include/tsl/robin_map.h robin_licence REGEX "^ \\*" LIMIT_COUNT 21)
list(JOIN robin_licence "\n" robin_licence)
file(WRITE ${FETCHED}/licenses/robin-map/LICENSE "${robin_licence}\n")
