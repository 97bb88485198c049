# An emulator that is wrong on purpose, for the lockstep tests.
add_library(flawed_emulator MODULE flawed_emulator.cpp)
target_include_directories(flawed_emulator PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(flawed_emulator PRIVATE wavejit_options)
set_target_properties(flawed_emulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)

wavejit_test(bare SOURCES bare_test.cpp DEPENDS wavejit)
target_compile_definitions(bare_test PRIVATE REMU_LIBRARY="$<TARGET_FILE:wavejit_remu>")
add_dependencies(bare_test wavejit_remu)
