#include "test/instructions/execute.h"

#include <algorithm>
#include <cstring>

#include "lib/isa/assembler.h"
#include "lib/machine/memory_port.h"
#include "runtime/exec/stepper.h"
#include "test/catch.h"

namespace wavejit {
namespace {

constexpr uint64_t kCodeAddress = 0x10000;
constexpr uint64_t kGlobalAddress = 0x200000000;
constexpr uint32_t kScratchBytes = 256;
constexpr int kMostSteps = 100000;

std::set<uint64_t> StepToEnd(Stepper& wave) {
  std::set<uint64_t> offsets;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    offsets.insert(wave.pc() - kCodeAddress);
    const StepResult result = wave.Step();
    if (result == StepResult::kEnded || result == StepResult::kFault) return offsets;
  }
  FAIL("the wave does not end");
  return offsets;
}

}  // namespace

PreparedCase::PreparedCase(const Case& test)
    : target(*ValueOf(FindTarget(test.target))),
      before(target, test.wave_size.value_or(target.wave_size)),
      code(ValueOf(AssembleSnippet(test.assembly + "\ns_endpgm\n", target, before.wave_size))) {
  REQUIRE(before.Apply(test.in) == absl::OkStatus());
}

Outcome Execute(const PreparedCase& test, std::optional<Tier> tier) {
  auto [target, state, code] = test;
  AddressSpace memory;
  auto* global = reinterpret_cast<uint8_t*>(state.global.data());
  REQUIRE(memory.Map({kCodeAddress, code.size(), code.data(), false}, "code").ok());
  REQUIRE(memory.Map({kGlobalAddress, kCaseMemoryBytes, global}, "global").ok());
  REQUIRE(memory.Map({kWaveSyncAperture, kCaseMemoryBytes, global}, "wave sync").ok());
  const Program program(target, memory);
  const Dispatch dispatch{
      .kernel = "case",
      .entry = kCodeAddress,
      .state = {.wave_size = state.wave_size, .vector_registers = target.vector_registers},
      .grid = {state.wave_size, 1, 1},
      .block = {state.wave_size, 1, 1},
      .lds_bytes = kCaseMemoryBytes,
      .scratch_bytes = kScratchBytes};
  const std::unique_ptr<Stepper> wave = ValueOf(Stepper::Create(program, memory, dispatch));
  REQUIRE(wave->vgprs().size() == state.vgprs.size());
  REQUIRE(wave->lds().size() == kCaseMemoryBytes);

  wave->set_scc(state.scc != 0);
  wave->set_mode(state.mode);
  std::ranges::copy(state.sgprs, wave->sgprs().begin());
  std::ranges::copy(state.vgprs, wave->vgprs().begin());
  std::memcpy(wave->lds().data(), state.lds.data(), kCaseMemoryBytes);
  std::set<uint64_t> stepped;
  if (tier) {
    wave->Run(*tier);
  } else {
    stepped = StepToEnd(*wave);
  }
  state.scc = wave->scc() ? 1 : 0;
  state.mode = wave->mode();
  std::ranges::copy(wave->sgprs(), state.sgprs.begin());
  std::ranges::copy(wave->vgprs(), state.vgprs.begin());
  std::memcpy(state.lds.data(), wave->lds().data(), kCaseMemoryBytes);
  return {std::move(state), wave->fault(), wave->wave_instructions(), std::move(stepped)};
}

}  // namespace wavejit
