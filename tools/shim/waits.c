// HIP waits for the GPU by spinning, which here would take a core from the kernel. These stand in
// front of the calls that it spins on, and sleep in the driver first.
// NOLINTBEGIN(readability-identifier-naming,bugprone-multi-level-implicit-pointer-conversion)
#include <sched.h>
#include <stddef.h>
#include <stdint.h>

#include "tools/shim/shim.h"

// The start of amd_signal_t, at which an hsa_signal_t points.
typedef struct {
  int64_t kind;
  int64_t value;
} Signal;

enum { kActiveState = 1 };
// The runtime spins a little before it blocks, which a longer wait hardly feels.
enum { kLongestBlockedNanoseconds = 4000000 };

// The timeout counts ticks of the system clock, which the driver makes nanoseconds.
static uint64_t SleepAndGiveTimeLeft(const Signal* signal, uint32_t condition, int64_t wanted,
                                     uint64_t timeout, uint32_t state) {
  const uint64_t longest = state == kActiveState ? UINT64_MAX : kLongestBlockedNanoseconds;
  const uint64_t time = timeout < longest ? timeout : longest;
  if (driver_await == NULL || signal == NULL) return timeout;
  return driver_await(&signal->value, condition, wanted, time) ? timeout : timeout - time;
}

#define WAIT(name)                                                                                \
  EXPORT int64_t name(const Signal* signal, uint32_t condition, int64_t wanted, uint64_t timeout, \
                      uint32_t state) {                                                           \
    const uint64_t left = SleepAndGiveTimeLeft(signal, condition, wanted, timeout, state);        \
    return NEXT_IN_RUNTIME(name)(signal, condition, wanted, left, state);                         \
  }
WAIT(hsa_signal_wait_scacquire)
WAIT(hsa_signal_wait_relaxed)
WAIT(hsa_signal_wait_acquire)

EXPORT int sched_yield(void) {
  if (driver_yield != NULL) driver_yield(__builtin_return_address(0));
  return NEXT(sched_yield)();
}
// NOLINTEND(readability-identifier-naming,bugprone-multi-level-implicit-pointer-conversion)
