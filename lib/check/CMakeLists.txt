wavejit_layer(check
  PRECOMPILED llvm
  SOURCES inspector.cpp options.cpp profile.cpp races.cpp report.cpp tap.cpp trace.cpp twin.cpp
          waits.cpp
  DEPENDS wavejit_exec)
