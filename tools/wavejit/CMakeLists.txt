# The command reaches the engine only through the public API. LLVM's Support library gives it JSON,
# float parsing and temporary files.
add_executable(wavejit_command
  argument.cpp code_flags.cpp disasm.cpp info.cpp input_array.cpp interrupt.cpp
  lockstep.cpp main.cpp npy.cpp options.cpp output_files.cpp parameters.cpp progress_bar.cpp python_literal.cpp
  report.cpp run.cpp cache.cpp check_flags.cpp compile.cpp doctor.cpp extract.cpp isa.cpp
  launch_file.cpp launch_flags.cpp run_setup.cpp scalar_text.cpp
  compare/compare.cpp compare/difference.cpp
  debug/adapter.cpp debug/channel.cpp debug/debug.cpp debug/terminal.cpp
  exec/child.cpp exec/exec.cpp exec/folder.cpp exec/summary.cpp
  bench/bench.cpp bench/chart.cpp bench/classes.cpp bench/kernels.cpp bench/matrix.cpp
  bench/measure.cpp bench/results.cpp bench/table.cpp bench/worker.cpp bench/workload.cpp)
set_target_properties(wavejit_command PROPERTIES OUTPUT_NAME wavejit)
wavejit_use_precompiled(wavejit_command llvm)
# CLI11 takes several times as long to optimise as to compile, and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(wavejit_command PRIVATE
  wavejit wavejit_support wavejit_libedit wavejit_llvm_headers LLVMSupport CLI11::CLI11 Threads::Threads ${CMAKE_DL_LIBS}
  absl::statusor absl::str_format absl::strings)
target_link_options(wavejit_command PRIVATE "LINKER:--gc-sections,--as-needed")
