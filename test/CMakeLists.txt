find_package(Catch2 REQUIRED)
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

add_subdirectory(loader)
add_subdirectory(pcode)

wavejit_test(specs SOURCES specs/encodings_test.cpp DEPENDS wavejit_pcode)
add_subdirectory(api)
wavejit_test(jit SOURCES jit/avx512_test.cpp DEPENDS wavejit_jit)
