# The rest is compiled unoptimised, for speed. But only an optimiser fuses a multiply with an add.
file(GLOB kernels ${CMAKE_SOURCE_DIR}/anim/kernel_*.cpp)
set_source_files_properties(${kernels} PROPERTIES COMPILE_FLAGS -O3 SKIP_PRECOMPILE_HEADERS ON)
