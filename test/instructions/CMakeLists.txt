wavejit_test(instructions
  SOURCES case.cpp coverage_test.cpp execute.cpp mnemonics.cpp runner.cpp selection.cpp state.cpp
  DEPENDS wavejit_exec)
target_compile_definitions(instructions_test PRIVATE
  WAVEJIT_CASE_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME instructions_${other_host} COMMAND instructions_test ~[coverage])
set_property(TEST instructions_${other_host} PROPERTY ENVIRONMENT
  WAVEJIT_CACHE_MIB=0 WAVEJIT_HOST=${other_host} WAVEJIT_TEST_MATRIX=quick)
