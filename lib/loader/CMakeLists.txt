# LLVM's own lookup from e_flags to a name is undefined for a value that it does not know.
find_file(WAVEJIT_ELF_HEADER llvm/BinaryFormat/ELF.h PATHS ${LLVM_INCLUDE_DIRS} REQUIRED
  NO_DEFAULT_PATH)
file(READ ${WAVEJIT_ELF_HEADER} elf_header)
string(REGEX MATCHALL "EF_AMDGPU_MACH_AMDGCN_GFX[0-9A-Z_]+" machines "${elf_header}")
list(REMOVE_DUPLICATES machines)
set(machine_rows "")
foreach(machine IN LISTS machines)
  string(REPLACE "EF_AMDGPU_MACH_AMDGCN_" "" name ${machine})
  string(REPLACE "_" "-" name ${name})
  string(TOLOWER ${name} name)
  string(APPEND machine_rows "{llvm::ELF::${machine}, \"${name}\"},\n")
endforeach()
file(CONFIGURE OUTPUT machine_names.inc CONTENT "${machine_rows}")

find_program(WAVEJIT_CLANG NAMES clang-22 clang HINTS ${LLVM_TOOLS_BINARY_DIR})
find_file(WAVEJIT_LIBCLC amdgcn-amd-amdhsa.bc
  HINTS ${LLVM_INSTALL_PREFIX} /usr PATH_SUFFIXES lib/clc share/clc)

foreach(name hip_compat opencl_compat)
  set(header ${PROJECT_SOURCE_DIR}/include/wavejit/${name}.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  # Unlike file(CONFIGURE), this keeps a backslash at the end of a line.
  file(GENERATE OUTPUT ${name}.inc CONTENT "R\"text(${text})text\"\n")
endforeach()

wavejit_layer(loader
  PRECOMPILED llvm
  SOURCES bundle.cpp clang.cpp code_object.cpp dwarf.cpp elf_target.cpp files.cpp image.cpp kernel.cpp
          libclc_arguments.cpp linker.cpp metadata.cpp parameter_types.cpp source.cpp source_lines.cpp
          source_text.cpp toolchain.cpp
  DEPENDS wavejit_isa)
target_include_directories(wavejit_loader PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# A wheel has no checkout.
if(NOT SKBUILD)
  set(own_rocm ${PROJECT_SOURCE_DIR}/.cache/rocm)
endif()
set_source_files_properties(toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  "WAVEJIT_CLANG=\"${WAVEJIT_CLANG}\";WAVEJIT_LIBCLC=\"${WAVEJIT_LIBCLC}\";WAVEJIT_ROCM=\"${own_rocm}\"")
