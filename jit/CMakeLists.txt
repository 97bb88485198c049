wavejit_layer(jit
  PRECOMPILED llvm
  SOURCES code_cache.cpp compiler.cpp decoder.cpp facts.cpp halve_vectors.cpp host.cpp inspect.cpp
          instruction_set.cpp join_halves.cpp linker.cpp loop_passes.cpp pattern.cpp predecoder.cpp
          program.cpp reveal_invariants.cpp symbols.cpp translator.cpp
          lower/branch.cpp lower/builder.cpp lower/difference.cpp lower/direct_access.cpp
          lower/drifts.cpp lower/field_merger.cpp lower/field_program.cpp lower/floats.cpp
          lower/fold.cpp lower/group_loop.cpp lower/hoister.cpp lower/host_floats.cpp
          lower/host_span.cpp lower/integers.cpp lower/item_masks.cpp lower/lane_layout.cpp
          lower/lanes.cpp lower/lowering.cpp lower/matrix.cpp lower/matrix_operand.cpp
          lower/matrix_repeater.cpp lower/memory.cpp lower/memory_at_one_address.cpp
          lower/memory_in_scratch.cpp lower/memory_in_shortcut.cpp lower/progression_rules.cpp
          lower/progressions.cpp lower/ragged_access.cpp lower/read_ahead.cpp
          lower/regular_addresses.cpp lower/scattered_access.cpp lower/strided_access.cpp
          lower/traces.cpp lower/wave_loop.cpp lower/wave_state.cpp lower/windows.cpp
          region/chunk_loop.cpp region/chunk_schedule.cpp region/compile_cost.cpp
          region/compile_queue.cpp region/effects.cpp region/first_lane_state.cpp
          region/full_exec.cpp region/graph.cpp region/lane_function.cpp region/lane_gathers.cpp
          region/lane_loops.cpp region/lane_paths.cpp region/lane_plan.cpp region/lane_state.cpp
          region/liveness.cpp region/loaded_bounds.cpp region/lone_loop.cpp
          region/lone_loop_choice.cpp region/loop_chain.cpp region/loop_series.cpp
          region/loop_variables.cpp region/mask_logic.cpp region/read_ahead_choice.cpp
          region/region_compiler.cpp region/region_plan.cpp region/region_state.cpp
          region/regions.cpp region/scalar_leap.cpp region/serial_cost.cpp region/serial_driver.cpp
          region/serial_loop.cpp region/shared_values.cpp region/shortcut.cpp
          region/shortcut_loop.cpp region/shortcut_path.cpp region/straggler_accesses.cpp
          region/straggler_loop.cpp region/straggler_tuning.cpp region/usual_path.cpp
          region/vector_leap.cpp
  DEPENDS wavejit_pcode wavejit_machine absl::inlined_vector Threads::Threads PkgConfig::xxhash)
# The code cache tells builds apart by this hash.
target_link_options(wavejit_jit INTERFACE LINKER:--build-id=sha1)
