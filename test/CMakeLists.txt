if(Catch2_VERSION VERSION_LESS 3)
  add_library(wavejit_test_main STATIC catch_main.cpp)
  target_compile_options(wavejit_test_main PRIVATE -O0)
  target_link_libraries(wavejit_test_main PUBLIC Catch2::Catch2)
else()
  add_library(wavejit_test_main ALIAS Catch2::Catch2WithMain)
endif()

# Defines <name>_test, one Catch2 program, and the CTest test <name>. Test code is not optimised:
# it takes far longer to compile than to run.
function(wavejit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;DEPENDS")
  add_executable(${name}_test ${test_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE ${test_DEPENDS} wavejit_options wavejit_test_main LLVM)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# Runs <name>_test again with code for a host that lacks AVX-512.
function(wavejit_test_on_avx2 name)
  add_test(NAME ${name}_avx2 COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name}_avx2 PROPERTIES ENVIRONMENT WAVEJIT_HOST=avx2)
endfunction()

wavejit_test(jit SOURCES jit/avx512_test.cpp DEPENDS wavejit_jit)

add_subdirectory(api)
add_subdirectory(exec)
add_subdirectory(drop_in)
add_subdirectory(instructions)
add_subdirectory(loader)
add_subdirectory(pcode)
add_subdirectory(specs)

# test/package builds the examples as users do. This gives clang-tidy their compile commands.
add_library(wavejit_examples OBJECT EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/examples/c/scale.c ${PROJECT_SOURCE_DIR}/examples/cpp/scale_test.cpp)
target_link_libraries(wavejit_examples PRIVATE wavejit Catch2::Catch2)
