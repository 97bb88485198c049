// The emulator catches its own SIGSEGV and SIGBUS. These keep a handler that the program installs
// later from displacing it, and the emulator passes the program's faults on.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-multi-level-implicit-pointer-conversion)
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

#include "tools/shim/shim.h"

static bool IsShared(int number) {
  return driver_sigaction != NULL && (number == SIGSEGV || number == SIGBUS);
}

EXPORT int sigaction(int number, const struct sigaction* action, struct sigaction* old) {
  return IsShared(number) ? driver_sigaction(number, action, old)
                          : NEXT(sigaction)(number, action, old);
}

static sighandler_t SetHandler(int number, sighandler_t handler, unsigned flags) {
  const struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags};
  struct sigaction old;
  return driver_sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

#define SIGNAL(name, flags)                                                            \
  EXPORT sighandler_t name(int number, sighandler_t handler) {                         \
    return IsShared(number) && handler != SIG_ERR ? SetHandler(number, handler, flags) \
                                                  : NEXT(name)(number, handler);       \
  }
SIGNAL(signal, SA_RESTART)
// What `signal` means in strict ISO C.
SIGNAL(__sysv_signal, SA_RESETHAND | SA_NODEFER)

// Handlers call these, where dlsym is not safe, so calls that do nothing find them now.
__attribute__((constructor)) static void FindHiddenFunctions(void) {
  const int error = errno;
  sigaction(0, NULL, NULL);
  signal(0, SIG_DFL);
  errno = error;
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-multi-level-implicit-pointer-conversion)
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
