// Memory that a program lends to the GPU may be gone by the time that it is reached. This catches
// the SIGSEGV or SIGBUS, and passes every other one on to the program's own handler.
#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <string_view>

namespace wavejit {

struct HostFault {
  enum Cause : uint8_t { kUnmapped, kProtected, kUnbacked };

  // As in "memory that the host has not mapped".
  std::string_view Describe() const;

  uintptr_t address;
  Cause cause;
};

// One thread's place to return to after a fault. Most code wants TryHostAccess instead.
struct HostGuard {
  // Any function of two pointers. Its result is what it leaves in rax.
  using Function = void (*)();
  struct Result {
    uint64_t value;
    bool has_faulted;
  };

  static HostGuard& OfThisThread();
  // Costs a few pushes, which is much less than sigsetjmp.
  static Result Call(const void* a, const void* b, Function function,
                     HostGuard& guard) asm("guarded_host_call");

  uintptr_t stack;  // Of the innermost Call, or 0.
  HostFault fault;
};

// Calls `access`, and abandons it at a fault. No destructor runs then, so it must not own or lock
// anything where it reaches such memory. It must not throw. Calls may nest, and make no system
// call.
template <typename Access>
[[nodiscard]] std::optional<HostFault> TryHostAccess(const Access& access) {
  const auto call = [](const void* context, const void* /*unused*/) noexcept {
    (*static_cast<const Access*>(context))();
  };
  HostGuard& guard = HostGuard::OfThisThread();
  if (HostGuard::Call(&access, nullptr, reinterpret_cast<HostGuard::Function>(+call), guard)
          .has_faulted)
    return guard.fault;
  return std::nullopt;
}

// Puts the handler in front of any that the program has installed, by system calls. A thread's
// first use of its guard does so too.
void CatchHostFaults();

// sigaction for SIGSEGV and SIGBUS, which leaves the handler in front.
int SetProgramFaultAction(int signal, const struct sigaction* action, struct sigaction* old);

}  // namespace wavejit
