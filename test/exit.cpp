// A region may still be compiling when a test program exits. libwavejit.so keeps its own LLVM's
// static objects alive for that, and this does the same for the shared LLVM that tests use.

// NOLINTNEXTLINE(readability-identifier-naming): it replaces the C library's.
extern "C" int __cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) {
  return 0;
}
