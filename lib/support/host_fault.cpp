#include "lib/support/host_fault.h"

#include <pthread.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

// The C library's own, which neither the preload shim nor a sanitizer hides.
extern "C" int RealSigaction(int signal, const struct sigaction* action,
                             struct sigaction* old) asm("__sigaction");

// HostGuard::Call. It saves the registers that a function must keep, and the outer call's stack.
asm(R"(
  .pushsection .text
  .globl guarded_host_call, guarded_host_landing
  .hidden guarded_host_call, guarded_host_landing
  .type guarded_host_call, @function
  .p2align 6
guarded_host_call:
  .cfi_startproc
  .irp kept, rbx, rbp, r12, r13, r14, r15
  push %\kept
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %\kept, 0
  .endr
  push (%rcx)
  .cfi_adjust_cfa_offset 8
  mov %rsp, (%rcx)
  mov %rcx, %rbx
  call *%rdx
  xor %edx, %edx
guarded_host_landing:
  pop %rcx
  .cfi_adjust_cfa_offset -8
  mov %rcx, (%rbx)
  .irp kept, r15, r14, r13, r12, rbp, rbx
  pop %\kept
  .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
  .size guarded_host_call, . - guarded_host_call
  .popsection
)");
extern "C" void Landing() asm("guarded_host_landing");

namespace wavejit {
namespace {

using Handler = void (*)(int, siginfo_t*, void*);

// The handler finds a guard by this, since a thread's first use of a thread_local allocates.
const pthread_key_t thread_key = [] {
  pthread_key_t key = 0;
  pthread_key_create(&key, nullptr);
  return key;
}();

// The system keeps the rest of the program's action, and applies it to our handler.
struct ProgramAction {
  static constexpr unsigned kFlags = SA_SIGINFO | SA_RESETHAND;

  std::atomic<sighandler_t> handler;
  std::atomic<unsigned> flags;
};

// A handler that has displaced ours may pass signals back to it. So each return to the front is
// under another address, with its own successor, and the chain has no loop.
constexpr size_t kLevels = 8;
std::array<std::array<ProgramAction, 2>, kLevels> program_actions;

ProgramAction& ActionAt(size_t level, int signal) {
  return program_actions[level][signal == SIGBUS ? 1 : 0];
}

void PassOn(ProgramAction& action, int signal, siginfo_t* info, void* context) {
  const sighandler_t handler =
      (action.flags & SA_RESETHAND) != 0 ? action.handler.exchange(SIG_DFL) : action.handler.load();
  if (handler != SIG_DFL && handler != SIG_IGN) {
    // One that takes only the signal ignores the other two registers.
    const struct sigaction either = {{handler}};
    either.sa_sigaction(signal, info, context);
    return;
  }
  const bool was_sent = info == nullptr || info->si_code <= 0;
  if (was_sent && handler == SIG_IGN) return;
  // A fault then happens again, and the core file shows where.
  const struct sigaction fatal = {};
  RealSigaction(signal, &fatal, nullptr);
  if (was_sent) raise(signal);
}

template <size_t kLevel>
void OnSignal(int signal, siginfo_t* info, void* context) {
  auto* guard = static_cast<HostGuard*>(pthread_getspecific(thread_key));
  if (guard == nullptr || guard->stack == 0 || info == nullptr || info->si_code <= 0) {
    PassOn(ActionAt(kLevel, signal), signal, info, context);
    return;
  }
  guard->fault = {reinterpret_cast<uintptr_t>(info->si_addr),
                  signal == SIGBUS               ? HostFault::kUnbacked
                  : info->si_code == SEGV_ACCERR ? HostFault::kProtected
                                                 : HostFault::kUnmapped};
  // Returning from the handler restores the signal mask and the float mode.
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  registers[REG_RIP] = reinterpret_cast<greg_t>(Landing);
  registers[REG_RSP] = static_cast<greg_t>(guard->stack);
  registers[REG_RBX] = reinterpret_cast<greg_t>(guard);
  registers[REG_RDX] = 1;
}

constexpr auto kHandlers = []<size_t... kEach>(std::index_sequence<kEach...>) {
  return std::array<Handler, kLevels>{OnSignal<kEach>...};
}(std::make_index_sequence<kLevels>());

int Install(size_t level, int signal, struct sigaction action) {
  ProgramAction& kept = ActionAt(level, signal);
  kept.flags = action.sa_flags & ProgramAction::kFlags;
  kept.handler = action.sa_handler;
  action.sa_sigaction = kHandlers[level];
  action.sa_flags = static_cast<int>((action.sa_flags & ~ProgramAction::kFlags) | SA_SIGINFO);
  return RealSigaction(signal, &action, nullptr);
}

// Gives the level that is then in front, and the program's action behind it.
std::pair<size_t, struct sigaction> ComeToFront(int signal) {
  static std::array<std::atomic<size_t>, 2> returns;
  struct sigaction action = {};
  RealSigaction(signal, nullptr, &action);
  size_t level = std::ranges::find(kHandlers, action.sa_sigaction) - kHandlers.begin();
  if (level == kLevels) {
    level = returns[signal == SIGBUS ? 1 : 0]++ % kLevels;
    Install(level, signal, action);
  } else {
    const ProgramAction& kept = ActionAt(level, signal);
    action.sa_handler = kept.handler;
    action.sa_flags = static_cast<int>((action.sa_flags & ~ProgramAction::kFlags) | kept.flags);
  }
  return {level, action};
}

}  // namespace

std::string_view HostFault::Describe() const {
  constexpr std::array kPhrases = {"memory that the host has not mapped",
                                   "memory that the host has protected",
                                   "memory that the host's file does not hold"};
  return kPhrases[cause];
}

HostGuard& HostGuard::OfThisThread() {
  thread_local HostGuard guard;
  thread_local bool is_known = false;
  if (!std::exchange(is_known, true)) {
    CatchHostFaults();
    pthread_setspecific(thread_key, &guard);
  }
  return guard;
}

void CatchHostFaults() {
  for (const int signal : {SIGSEGV, SIGBUS}) ComeToFront(signal);
}

int SetProgramFaultAction(int signal, const struct sigaction* action, struct sigaction* old) {
  const auto [level, before] = ComeToFront(signal);
  if (action != nullptr && Install(level, signal, *action) != 0) return -1;
  if (old != nullptr) *old = before;
  return 0;
}

}  // namespace wavejit
