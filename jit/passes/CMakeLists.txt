wavejit_layer(passes
  PRECOMPILED llvm
  SOURCES accesses.cpp arguments.cpp comparisons.cpp demands.cpp inductions.cpp merges.cpp
          opaque.cpp paired_phis.cpp passes.cpp phis.cpp pieces.cpp place.cpp roots.cpp runs.cpp shape_finder.cpp
  DEPENDS wavejit_ir)
