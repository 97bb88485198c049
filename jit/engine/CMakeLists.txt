wavejit_layer(engine
  PRECOMPILED llvm
  SOURCES code_cache.cpp compile_queue.cpp explain.cpp inspect.cpp instruction_set.cpp linker.cpp
          predecoder.cpp program.cpp region.cpp region_compiler.cpp region_plan.cpp regions.cpp
          symbols.cpp translator.cpp
  DEPENDS wavejit_x86 Threads::Threads wavejit_xxhash)

# The code cache tells builds apart by this hash.
target_link_options(wavejit_engine INTERFACE LINKER:--build-id=sha1)
