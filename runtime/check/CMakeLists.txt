wavejit_layer(check
  PRECOMPILED llvm
  SOURCES arena.cpp code_map.cpp findings.cpp heap.cpp inspector.cpp options.cpp profile.cpp
          profile_page.cpp races.cpp races_across.cpp races_pass.cpp read_log.cpp report.cpp
          shadow.cpp strays.cpp suppressions.cpp tap.cpp trace.cpp traffic.cpp twin.cpp uses.cpp
          waits.cpp
  DEPENDS wavejit_exec wavejit_loader)
# Inspect refuses a host without these.
set_source_files_properties(races.cpp races_across.cpp races_pass.cpp read_log.cpp tap.cpp
  PROPERTIES COMPILE_OPTIONS -march=x86-64-v3 SKIP_PRECOMPILE_HEADERS ON)
