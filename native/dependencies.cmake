# Finds or fetches Jolt, SDL3, miniaudio and ufbx, and puts the shared libraries and licences in the wheel.

set(FETCHED ${CMAKE_BINARY_DIR}/fetched CACHE PATH "Where downloads are kept; builds can share one")

# A Jolt or SDL3 that is already installed wins, so that platforms conda-forge lacks can bring their own.
set(wanted miniaudio ufbx)
find_package(Jolt CONFIG QUIET)
if(NOT Jolt_FOUND OR Jolt_DIR MATCHES "/fetched/prefix/")
  list(APPEND wanted jolt-physics)
endif()
find_package(SDL3 3.4 CONFIG QUIET COMPONENTS SDL3-shared)
if(NOT SDL3_FOUND OR SDL3_DIR MATCHES "/fetched/prefix/")
  list(APPEND wanted sdl3)
endif()

message(STATUS "Fetching ${wanted}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS fetch_dependencies.py)
execute_process(COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/fetch_dependencies.py ${FETCHED} ${wanted}
                COMMAND_ERROR_IS_FATAL ANY)
find_package(Jolt CONFIG REQUIRED PATHS ${FETCHED}/prefix ${FETCHED}/prefix/Library)
find_package(SDL3 CONFIG REQUIRED COMPONENTS SDL3-shared PATHS ${FETCHED}/prefix ${FETCHED}/prefix/Library)

include(jolt_target.cmake)

# Wheels hold no symbolic links, so the real file is copied under the name that will be asked for.
function(bundle_library path name)
  file(REAL_PATH ${path} real)
  install(PROGRAMS ${real} DESTINATION ${PACKAGE}/lib RENAME ${name})
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_STRIP)
    install(CODE "execute_process(COMMAND \"${CMAKE_STRIP}\" \"\${CMAKE_INSTALL_PREFIX}/${PACKAGE}/lib/${name}\")")
  endif()
endfunction()

get_target_property(jolt_type Jolt::Jolt TYPE)
if(jolt_type STREQUAL "SHARED_LIBRARY")
  get_target_property(jolt Jolt::Jolt LOCATION)
  cmake_path(GET jolt FILENAME jolt_name)
  bundle_library(${jolt} ${jolt_name})
endif()
get_target_property(sdl SDL3::SDL3-shared LOCATION)
bundle_library(${sdl} ${CMAKE_SHARED_LIBRARY_PREFIX}SDL3${CMAKE_SHARED_LIBRARY_SUFFIX})
if(EXISTS ${FETCHED}/prefix/lib/libiconv.so.2)
  bundle_library(${FETCHED}/prefix/lib/libiconv.so.2 libiconv.so.2)
endif()

install(DIRECTORY ${FETCHED}/licenses DESTINATION ${PACKAGE})
install(FILES fbx/ufbx.LICENSE DESTINATION ${PACKAGE}/licenses/ufbx RENAME LICENSE) # its source has no notice
file(GLOB nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_licence} DESTINATION ${PACKAGE}/licenses/nanobind)
# robin-map's only copy of its licence is the head of its header.
file(STRINGS ${nanobind_DIR}/../ext/robin_map/include/tsl/robin_map.h robin_licence REGEX "^ \\*" LIMIT_COUNT 21)
list(JOIN robin_licence "\n" robin_licence)
file(WRITE ${FETCHED}/licenses/robin-map/LICENSE "${robin_licence}\n")
