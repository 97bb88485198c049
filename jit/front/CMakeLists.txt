wavejit_layer(front
  PRECOMPILED llvm
  SOURCES branching.cpp code_addresses.cpp decoder.cpp effects.cpp explorer.cpp facts.cpp halves.cpp
          field_program.cpp flow_graph.cpp full_exec.cpp kernel_start.cpp liveness.cpp loops.cpp
          lowering.cpp mask_logic.cpp matrix_product.cpp pattern.cpp region.cpp region_registers.cpp
          register_state.cpp traces.cpp typed.cpp
  DEPENDS wavejit_ir absl::inlined_vector)
