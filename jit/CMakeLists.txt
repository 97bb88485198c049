wavejit_layer(jit
  SOURCES compiler.cpp decoder.cpp halve_vectors.cpp host.cpp inspect.cpp instruction_set.cpp linker.cpp pattern.cpp
          program.cpp symbols.cpp translator.cpp
          lower/branch.cpp lower/builder.cpp lower/field_program.cpp lower/floats.cpp lower/fold.cpp
          lower/integers.cpp lower/lanes.cpp lower/lowering.cpp lower/memory.cpp
          lower/wave_state.cpp
  DEPENDS wavejit_pcode wavejit_machine absl::inlined_vector Threads::Threads)
