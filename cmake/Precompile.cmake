# Parsing other projects' headers is most of the work of compiling a file, and of clang-tidy.
add_custom_target(wavejit_precompiled)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # CMake's own flags also name the header, by a full path that ccache would hash.
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
else()
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

# Precompiles a set of headers. They must be from outside the project: see the checksum below.
function(wavejit_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 set "" "" "HEADERS;DEPENDS;OPTIONS")
  set(target wavejit_${name}_pch)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  list(TRANSFORM set_HEADERS REPLACE ".+" "<\\0>")
  target_precompile_headers(${target} PRIVATE ${set_HEADERS})
  target_compile_options(${target} PRIVATE ${set_OPTIONS})
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # A package upgrade changes its headers' dates, but not to ones that Ninja would notice.
    target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  endif()
  target_link_libraries(${target} PRIVATE wavejit_options absl::statusor ${set_DEPENDS})
  add_dependencies(wavejit_precompiled ${target})
  # The precompiled file names its own folder, so no other checkout would hit in ccache. ccache
  # hashes this file in its place, and still hashes the headers themselves.
  file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum CONTENT ${name})
endfunction()

# A source with compile options of its own must set SKIP_PRECOMPILE_HEADERS.
function(wavejit_use_precompiled target name)
  target_precompile_headers(${target} REUSE_FROM wavejit_${name}_pch)
endfunction()

set(standard_headers
  algorithm array atomic bit chrono deque filesystem functional list map memory mutex optional
  ranges set span string thread vector
  absl/container/flat_hash_map.h absl/container/flat_hash_set.h absl/status/statusor.h
  absl/strings/str_cat.h absl/strings/str_format.h absl/strings/str_join.h)
wavejit_precompile(standard HEADERS ${standard_headers})
wavejit_precompile(llvm DEPENDS wavejit_llvm_headers
  HEADERS ${standard_headers} llvm/IR/IRBuilder.h llvm/IR/Module.h llvm/Object/ELF.h
          llvm/Support/FileSystem.h llvm/Support/JSON.h)
