wavejit_test(instructions
  SOURCES case.cpp coverage_test.cpp execute.cpp mnemonics.cpp runner.cpp state.cpp
  DEPENDS wavejit_exec)
target_compile_definitions(instructions_test PRIVATE
  WAVEJIT_CASE_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}")
wavejit_test_on_avx2(instructions)
