# Runs at each build, and rewrites its one small file only when the commit has changed.
set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(wavejit_commit
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_source}
          -P ${PROJECT_SOURCE_DIR}/cmake/Commit.cmake
  BYPRODUCTS ${commit_source} VERBATIM)

add_library(wavejit SHARED
  address_plan.cpp arrays.cpp boundary.cpp buffer.cpp code.cpp device.cpp engine.cpp fork.cpp
  launch.cpp listing.cpp logging.cpp module.cpp printer.cpp staged_launch.cpp stages.cpp wave.cpp
  bundle.cpp cache.cpp checker.cpp device_files.cpp driver.cpp exit.cpp functions.cpp replay.cpp
  debugger.cpp bare_code.cpp bare_run.cpp lockstep.cpp peer.cpp ${commit_source})
add_library(wavejit::wavejit ALIAS wavejit)
wavejit_use_precompiled(wavejit standard)
set_source_files_properties(engine.cpp PROPERTIES
  COMPILE_DEFINITIONS WAVEJIT_VERSION="${PROJECT_VERSION}")
target_include_directories(wavejit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(wavejit INTERFACE cxx_std_20)

# A hidden, static LLVM cannot clash with the host's, and loads faster than the whole shared one.
llvm_map_components_to_libnames(llvm_libraries
  orcjit passes debuginfodwarf X86AsmParser X86CodeGen X86Desc X86Info AMDGPUAsmParser AMDGPUDesc AMDGPUDisassembler AMDGPUInfo)
target_link_libraries(wavejit PRIVATE
  wavejit_debug wavejit_kfd wavejit_drm wavejit_spdlog absl::str_format ${llvm_libraries})
# nodelete: host threads and generated code outlive a dlclose.
target_link_options(wavejit PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
  "LINKER:--gc-sections,--as-needed,-z,nodelete,--wrap=__cxa_atexit")
# A RUNPATH would hide that of the program. Under conda's Python the system's older C++ runtime would
# then be loaded, and PyTorch could not be imported afterwards.
target_link_options(wavejit PRIVATE LINKER:--disable-new-dtags)
# A sanitizer's runtime is in the program.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES -fsanitize)
  target_link_options(wavejit PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(wavejit PROPERTIES
  SOVERSION ${PROJECT_VERSION_MAJOR}
  BUILD_WITH_INSTALL_RPATH ON  # Or CMake pads it with entries that mean the current folder.
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
