wavejit_layer(isa
  PRECOMPILED llvm
  SOURCES assembler.cpp catalog.cpp disassembler.cpp target.cpp
  DEPENDS wavejit_specs wavejit_support wavejit_llvm_headers absl::statusor absl::strings)
