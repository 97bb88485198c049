wavejit_layer(isa
  SOURCES disassembler.cpp target.cpp
  DEPENDS wavejit_specs wavejit_llvm_headers absl::statusor absl::strings)
