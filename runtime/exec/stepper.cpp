#include "runtime/exec/stepper.h"

#include <algorithm>
#include <utility>

#include "lib/support/status_macros.h"
#include "runtime/exec/counting_barrier.h"
#include "runtime/exec/runner.h"

namespace wavejit {

struct Stepper::State {
  State(const Target& target, const AddressSpace& memory, Dispatch dispatch)
      : target(target), dispatch(std::move(dispatch)), port(memory) {}

  void Use(Tier tier) { runner.Use(*translator, target, dispatch, tier, /*observed=*/true); }

  template <typename Advance>
  StepResult Take(Advance advance) {
    if (fault) return StepResult::kFault;
    if (ended) return StepResult::kEnded;
    constexpr int64_t kFuel = 1 << 20;
    const DefaultFloatMode float_mode;
    port.guard = &HostGuard::OfThisThread();
    port.Refresh();
    wave->fuel = kFuel;
    const Stop stop = advance();
    runner.Report(port);
    instructions += kFuel - wave->fuel;
    if (stop > Stop::kEnd) {
      fault = runner.FaultOf(*wave, stop, target, dispatch, {});
      return StepResult::kFault;
    }
    ended = stop == Stop::kEnd;
    if (ended) return StepResult::kEnded;
    const Request request = {std::exchange(wave->sgprs[kRequestRegister], 0)};
    return stop == Stop::kBarrier || request.is_wait() ? StepResult::kBarrier
                                                       : StepResult::kContinue;
  }

  const Target& target;
  Dispatch dispatch;
  MemoryPort port;
  WavePool pool;
  Runner runner;
  AlignedBytes lds;
  GroupRegisters group_registers = {};
  Translator* translator = nullptr;
  Wave* wave = nullptr;
  uint64_t instructions = 0;
  bool ended = false;
  std::optional<Fault> fault;
};

absl::StatusOr<std::unique_ptr<Stepper>> Stepper::Create(const Program& program,
                                                         const AddressSpace& memory,
                                                         const Dispatch& dispatch) {
  const Target& target = program.target();
  WAVEJIT_RETURN_IF_ERROR(CheckDispatch(target, dispatch));
  if (std::ranges::count(dispatch.grid, 0) != 0) {
    return absl::InvalidArgumentError("an empty grid has no wave to step");
  }
  auto state = std::make_unique<State>(target, memory, dispatch);
  state->translator = &program.translator(dispatch.state.Declared());
  state->Use(Tier::kPatterns);
  state->pool.Begin(target, state->dispatch, state->port);
  state->pool.Enter({}, 0);
  state->wave = state->pool.Start(0, state->lds.Zeros(target.LdsAllocation(dispatch.lds_bytes)),
                                  &state->group_registers);
  std::unique_ptr<Stepper> stepper(new Stepper(std::move(state)));
  // The caller sees the registers that the kernel does not declare, too.
  std::ranges::fill(stepper->vgprs().subspan(dispatch.state.wave_size), 0);
  return stepper;
}

Stepper::Stepper(std::unique_ptr<State> state) : state_(std::move(state)) {}
Stepper::~Stepper() = default;

StepResult Stepper::Step() {
  return state_->Take([&] { return state_->runner.Step(*state_->wave); });
}

StepResult Stepper::Run(Tier tier) {
  state_->Use(tier);
  for (;;) {
    const StepResult result = state_->Take([&] { return state_->runner.Run(*state_->wave); });
    if (result == StepResult::kEnded || result == StepResult::kFault) return result;
  }
}

uint64_t Stepper::pc() const { return state_->wave->pc; }

void Stepper::set_pc(uint64_t pc) {
  state_->wave->pc = pc;
  state_->wave->entry = 0;
  state_->ended = false;
  state_->fault.reset();
}

bool Stepper::scc() const { return state_->wave->sgprs[kSccRegister] != 0; }
void Stepper::set_scc(bool scc) { state_->wave->sgprs[kSccRegister] = scc ? 1 : 0; }
uint32_t Stepper::mode() const { return state_->wave->mode & ~pcode::kFastMatrices; }
void Stepper::set_mode(uint32_t mode) {
  state_->wave->mode = (mode & ~pcode::kFastMatrices) | (state_->wave->mode & pcode::kFastMatrices);
}

std::span<uint32_t> Stepper::sgprs() { return {state_->wave->sgprs.data(), kOperandRegisters}; }

std::span<uint32_t> Stepper::vgprs() {
  return {state_->wave->vgprs(),
          size_t{state_->target.vector_registers} * state_->dispatch.state.wave_size};
}

std::span<uint8_t> Stepper::lds() { return {state_->wave->lds, state_->dispatch.lds_bytes}; }

const Dispatch& Stepper::dispatch() const { return state_->dispatch; }
std::string Stepper::Describe(uint64_t pc) const { return state_->translator->Describe(pc); }
uint64_t Stepper::wave_instructions() const { return state_->instructions; }
const std::optional<Fault>& Stepper::fault() const { return state_->fault; }

}  // namespace wavejit
