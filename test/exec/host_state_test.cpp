#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

#include "absl/cleanup/cleanup.h"
#include "runtime/exec/stepper.h"
#include "test/exec/machine.h"

namespace wavejit {
namespace {

constexpr unsigned kPlainMxcsr = _MM_MASK_MASK;
constexpr unsigned kDenormalsAreZero = 0x40;

// Gives MXCSR as `run` left it.
template <typename Run>
unsigned WithMxcsr(unsigned mxcsr, const Run& run) {
  const absl::Cleanup restore = [saved = _mm_getcsr()] { _mm_setcsr(saved); };
  _mm_setcsr(mxcsr);
  run();
  return _mm_getcsr();
}

TEST_CASE("the caller's MXCSR is kept and does not affect results") {
  const unsigned mxcsr = GENERATE(
      as<unsigned>(), kPlainMxcsr, kPlainMxcsr | _MM_ROUND_UP, kPlainMxcsr | _MM_ROUND_DOWN,
      kPlainMxcsr | _MM_FLUSH_ZERO_ON | kDenormalsAreZero, kPlainMxcsr | _MM_EXCEPT_MASK,
      kPlainMxcsr & ~(_MM_MASK_INVALID | _MM_MASK_DIV_ZERO | _MM_MASK_OVERFLOW));
  CAPTURE(mxcsr);
  // 1 + 2^-30 and 1 - 2^-30, a sum of denormals, an overflow, then 1 + 2^-30 rounded up.
  TestMachine machine(R"(
      v_mov_b32 v1, 1.0
      v_mov_b32 v2, 1
      v_mov_b32 v3, 0x7f000000
      v_add_f32 v4, 0x30800000, v1
      v_add_f32 v5, 0xb0800000, v1
      v_add_f32 v6, v2, v2
      v_mul_f32 v7, v3, v3
      s_round_mode 1
      v_add_f32 v8, 0x30800000, v1
      v_mul_u32_u24 v0, s2, 20
      global_store_b128 v0, v[4:7], s[0:1]
      global_store_b32 v0, v8, s[0:1] offset:16
      s_endpgm)",
                      size_t{5} * 64);
  uint64_t groups = 64;
  unsigned after = 0;
  SECTION("in a launch") {
    machine.SetGroups(groups, 1);
    after = WithMxcsr(mxcsr, [&] { machine.Run({.threads = 3}); });
  }
  SECTION("in single steps") {
    groups = 1;
    const auto wave = ValueOf(Stepper::Create(machine.program, machine.memory, machine.dispatch));
    after = WithMxcsr(mxcsr, [&] {
      while (wave->Step() == StepResult::kContinue) {
      }
    });
  }
  CHECK(after == mxcsr);
  std::vector<uint32_t> expected;
  for (uint64_t group = 0; group < groups; ++group) {
    expected.insert(expected.end(), {0x3f800000, 0x3f800000, 2, 0x7f800000, 0x3f800001});
  }
  expected.resize(machine.buffer.size());
  CHECK(machine.buffer == expected);
}

TEST_CASE("the caller's MXCSR is kept after a fault") {
  TestMachine machine("s_round_mode 15\n v_add_f32 v1, 1.0, v0\n s_trap 2");
  constexpr unsigned kMxcsr = kPlainMxcsr | _MM_ROUND_DOWN;
  CHECK(WithMxcsr(kMxcsr, [&] { machine.RunToFault(); }) == kMxcsr);
}

TEST_CASE("an executor with threads works in a child after fork") {
  TestMachine machine("v_mov_b32 v2, 1\n global_atomic_add_u32 v1, v2, s[0:1]\n s_endpgm");
  machine.SetGroups(100, 32);
  machine.Run({.threads = 3});
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    const auto result = machine.executor.Launch(machine.program, machine.dispatch, {.threads = 3});
    _exit(result.ok() && machine.buffer[0] == 2 * 100 * 32 ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
}

}  // namespace
}  // namespace wavejit
