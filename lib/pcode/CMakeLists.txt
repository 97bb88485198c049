wavejit_layer(pcode
  PRECOMPILED standard
  SOURCES check_operator.cpp check_primitive.cpp check_statement.cpp checker.cpp
          encoding_table.cpp expression_parser.cpp generation.cpp lexer.cpp number.cpp parser.cpp
          term.cpp type.cpp
  DEPENDS wavejit_isa absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::node_hash_map
          absl::str_format)

add_executable(check-specs check_specs.cpp)
target_link_libraries(check-specs PRIVATE wavejit_pcode LLVM)
wavejit_use_precompiled(check-specs standard)
set_target_properties(check-specs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT specs.checked
  COMMAND check-specs
  COMMAND ${CMAKE_COMMAND} -E touch specs.checked
  DEPENDS check-specs
  COMMENT "Checking the specs")
add_custom_target(wavejit_check_specs ALL DEPENDS specs.checked)
