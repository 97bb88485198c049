if(Catch2_VERSION VERSION_LESS 3)
  add_library(wavejit_test_main STATIC catch_main.cpp)
  target_compile_options(wavejit_test_main PRIVATE -O0)
  target_link_libraries(wavejit_test_main PUBLIC Catch2::Catch2)
  set(catch_header catch2/catch.hpp)
else()
  add_library(wavejit_test_main ALIAS Catch2::Catch2WithMain)
  set(catch_header catch2/catch_test_macros.hpp)
endif()
wavejit_precompile(test HEADERS ${standard_headers} ${catch_header} DEPENDS Catch2::Catch2
  OPTIONS -O0)

add_library(wavejit_test_exit OBJECT exit.cpp)

# A test never uses the user's code cache.
function(wavejit_add_test name program)
  add_test(NAME ${name} COMMAND ${program} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_property(TEST ${name} PROPERTY
    ENVIRONMENT WAVEJIT_CACHE_DIR=${PROJECT_BINARY_DIR}/code-cache ${ARGN})
endfunction()

# Defines <name>_test, one Catch2 program, and the CTest test <name>. Test code is not optimised:
# it takes far longer to compile than to run.
function(wavejit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;DEPENDS")
  add_executable(${name}_test ${test_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE
    ${test_DEPENDS} wavejit_options wavejit_test_main wavejit_test_exit LLVM)
  wavejit_use_precompiled(${name}_test test)
  wavejit_add_test(${name} ${name}_test)
endfunction()

file(STRINGS /proc/cpuinfo has_avx512 REGEX "^flags.* avx512vl" LIMIT_COUNT 1)
if(has_avx512)
  set(other_host avx2)
else()
  set(other_host avx2x2)
endif()

# Runs <name>_test again, on AVX2 and with the vector width that this host does not have.
function(wavejit_test_on_avx2 name)
  wavejit_add_test(${name}_${other_host} ${name}_test WAVEJIT_HOST=${other_host})
endfunction()

wavejit_test(jit SOURCES jit/avx512_test.cpp jit/full_exec_test.cpp jit/passes_test.cpp
  DEPENDS wavejit_engine)
wavejit_test(compiler SOURCES compiler/selection_test.cpp DEPENDS wavejit_compiler_stages)

add_subdirectory(api)
add_subdirectory(exec)
add_subdirectory(drop_in)
add_subdirectory(fuzz)
add_subdirectory(instructions)
add_subdirectory(loader)
add_subdirectory(pcode)
add_subdirectory(specs)

# test/package builds the examples as users do. This gives clang-tidy their compile commands.
add_library(wavejit_examples OBJECT EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/examples/c/scale.c ${PROJECT_SOURCE_DIR}/examples/cpp/scale_test.cpp)
target_link_libraries(wavejit_examples PRIVATE wavejit Catch2::Catch2)
