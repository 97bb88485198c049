// A program's exit handlers may still wait for a kernel, as the HIP runtime's do, and that kernel
// may still need compiling. So the library's static objects, LLVM's among them, are never
// destroyed: the linker sends their registrations here.

// NOLINTNEXTLINE(readability-identifier-naming): the linker's --wrap chooses the name.
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/,
                                   void* /*library*/) {
  return 0;
}
