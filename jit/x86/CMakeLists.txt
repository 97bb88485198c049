wavejit_layer(x86
  PRECOMPILED llvm
  SOURCES branch.cpp builder.cpp compiler.cpp emit_arithmetic.cpp emit_effects.cpp emit_matrix.cpp
          emitter.cpp floats.cpp halve_vectors.cpp homes.cpp host.cpp host_floats.cpp host_span.cpp
          integers.cpp lane_layout.cpp lanes.cpp matrix.cpp matrix_operand.cpp matrix_repeater.cpp
          matrix_steps.cpp memory.cpp memory_at_one_address.cpp memory_in_scratch.cpp
          pattern_function.cpp probed_access.cpp product_operands.cpp region_function.cpp
          regular_access.cpp scattered_access.cpp wave_state.cpp
  DEPENDS wavejit_front wavejit_passes)
