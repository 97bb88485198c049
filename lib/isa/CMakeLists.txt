wavejit_layer(isa
  PRECOMPILED llvm
  SOURCES assembler.cpp assembly_limits.cpp assembly_text.cpp catalog.cpp disassembler.cpp
          dual_sources.cpp target.cpp
  DEPENDS wavejit_specs wavejit_support wavejit_llvm_headers absl::statusor absl::strings)
