#include "jit/front/code_addresses.h"

#include "jit/front/lowering.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

class FollowingState : public RegisterState {
 public:
  FollowingState(ir::Builder& builder, const RegisterFile& file, CodeAddresses::Scalars& scalars)
      : RegisterState(builder, file), scalars_(scalars) {}

  Node* ReadScalar(Node* number, unsigned dword) override {
    const auto found = scalars_.find(number->immediate + dword);
    return found != scalars_.end() ? found->second : RegisterState::ReadScalar(number, dword);
  }

  void WriteScalar(Node* number, unsigned dword, Node* value) override {
    scalars_.erase(number->immediate + dword);
    if (value->scope <= ir::Scope::kLaunch) scalars_[number->immediate + dword] = value;
  }

 private:
  CodeAddresses::Scalars& scalars_;
};

}  // namespace

CodeAddresses::CodeAddresses(const RegisterFile& file) : file_(file), scratch_(file.wave_size) {
  builder_.block = scratch_.NewBlock();
}

std::optional<uint64_t> CodeAddresses::Step(Scalars& scalars,
                                            const RegionInstruction& instruction) {
  const Effects& effects = *instruction.effects;
  const bool follows = effects.takes_pc || llvm::any_of(effects.scalar_reads, [&](unsigned number) {
                         return scalars.contains(number);
                       });
  if (!follows || instruction.is_called || effects.reaches_memory ||
      !effects.vector_writes.empty()) {
    if (effects.indexes_scalars) scalars.clear();
    for (const unsigned number : effects.scalar_writes) scalars.erase(number);
    return std::nullopt;
  }
  FollowingState state(builder_, file_, scalars);
  const Outcome outcome = LowerInstruction(state, instruction.halves, instruction.placement);
  return outcome.exits.empty() ? std::nullopt : ir::DistanceOf(outcome.exits.front().pc);
}

}  // namespace wavejit::jit
