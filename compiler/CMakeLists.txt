# Nothing in the emulator depends on this folder.
wavejit_layer(compiler_stages
  PRECOMPILED llvm
  SOURCES compiler.cpp support.cpp
          patterns/arithmetic.cpp patterns/derive.cpp patterns/match.cpp patterns/pattern.cpp
          patterns/recognize.cpp patterns/trace.cpp
          ir/composites.cpp ir/flatten.cpp ir/front_end.cpp ir/kernel_memory.cpp ir/libclc.cpp
          ir/parts.cpp ir/primitives.cpp ir/scalar_operations.cpp ir/substitute_floats.cpp
          ir/substitute_integers.cpp
          machine/assembly.cpp machine/control_flow.cpp machine/cover.cpp
          machine/emit_primitives.cpp machine/emitter.cpp machine/metadata.cpp
          machine/registers.cpp machine/waits.cpp
  DEPENDS wavejit_loader wavejit_machine wavejit_pcode)

llvm_map_components_to_libnames(llvm_libraries
  passes irreader linker debuginfodwarf AMDGPUAsmParser AMDGPUDesc AMDGPUDisassembler AMDGPUInfo)
add_library(wavejit_compiler MODULE plugin.cpp)
wavejit_use_precompiled(wavejit_compiler llvm)
target_link_libraries(wavejit_compiler PRIVATE wavejit_compiler_stages ${llvm_libraries})
target_link_options(wavejit_compiler PRIVATE
  "LINKER:--gc-sections,--as-needed,--exclude-libs,ALL,--no-undefined")
