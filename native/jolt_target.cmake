# Jolt's classes change their layout with its defines, so we must use exactly those that the library was built with.
# Its target picks them by the configuration of whoever uses it instead: a Release build of ours would get the
# profiler, the debug renderer and MSVC's floating-point exceptions, which a Distribution build of Jolt lacks.
block()
  get_target_property(built Jolt::Jolt IMPORTED_CONFIGURATIONS)
  # Of several, the leanest.
  foreach(config DEBUG RELEASE DISTRIBUTION)
    if(config IN_LIST built)
      list(PREPEND built ${config})
    endif()
  endforeach()
  list(GET built 0 built)

  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  string(REGEX MATCHALL "\\$<CONFIG:[^>]*>" conditions "${definitions}")
  foreach(condition IN LISTS conditions)
    string(TOUPPER "${condition}" configs)
    if(configs MATCHES "[:,]${built}[,>]")
      string(REPLACE "${condition}" 1 definitions "${definitions}")
    else()
      string(REPLACE "${condition}" 0 definitions "${definitions}")
    endif()
  endforeach()
  # Jolt has asserts wherever NDEBUG is missing, and our own flags have it.
  if(built MATCHES "^(DEBUG|NOCONFIG)$")
    list(APPEND definitions JPH_DEBUG=)
  endif()

  string(TOUPPER "MAP_IMPORTED_CONFIG_${CMAKE_BUILD_TYPE}" mapping)
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}" ${mapping} ${built}
                                              MAP_IMPORTED_CONFIG_RELEASE ${built} BUILT_AS ${built})

  # Its package states no version.
  get_target_property(folders Jolt::Jolt INTERFACE_INCLUDE_DIRECTORIES)
  list(GET folders 0 folder)
  file(STRINGS ${folder}/Jolt/Core/Core.h lines REGEX "^#define JPH_VERSION_(MAJOR|MINOR|PATCH) ")
  string(REGEX MATCHALL "[0-9]+" version "${lines}")
  list(JOIN version . version)
  set_target_properties(Jolt::Jolt PROPERTIES VERSION ${version})
endblock()
