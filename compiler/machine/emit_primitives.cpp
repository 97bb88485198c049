// Launch state, memory and synchronization, which the ALU's patterns do not cover.
#include "compiler/machine/emitter.h"

namespace wavejit::compiler {
namespace {

unsigned SpaceOf(const Instruction& call) { return ConstantOperand(call, 0); }
bool IsLds(const Instruction& call) { return SpaceOf(call) == llvm::AMDGPUAS::LOCAL_ADDRESS; }
bool IsScratch(const Instruction& call) { return SpaceOf(call) == llvm::AMDGPUAS::PRIVATE_ADDRESS; }
// Its accesses have scopes in place of cache flags.

}  // namespace

// In the order of Input, as the descriptor in assembly.cpp enables them.
void Emitter::ReceiveInputs() {
  std::vector<Operand> received;
  const auto receive = [&](Bank bank, unsigned first, unsigned count) {
    inputs_.push_back(code_.NewRegisters(bank, count));
    for (const Register each : inputs_.back()) code_.registers[each].number = first++;
    received.push_back(Out(inputs_.back()));
  };
  const bool has_ids_in_ttmp = target_.features.group_ids_in_ttmp;
  receive(Bank::kScalar, 0, 2);
  receive(Bank::kScalar, 2, 2);
  for (unsigned i = 0; i < 3; ++i) receive(Bank::kScalar, 4 + i, 1);
  receive(Bank::kVector, 0, 1);
  block_->Add("", received);
  if (!has_ids_in_ttmp) return;
  const char* const kFromTtmp[] = {"s_mov_b32 %, ttmp9", "s_and_b32 %, ttmp7, 0xffff",
                                   "s_lshr_b32 %, ttmp7, 16"};
  for (auto [i, text] : llvm::enumerate(kFromTtmp)) {
    Registers& id = inputs_[static_cast<size_t>(Input::kGroupX) + i];
    id = code_.NewRegisters(Bank::kScalar, 1);
    block_->Add(text, {Out(id)});
  }
}

MachineInstruction& Emitter::Access(const Instruction& call, const std::string& name,
                                    const Registers& results, const std::vector<Registers>& data) {
  const int64_t offset = cover_.at(&call).offset;
  std::vector<Operand> operands;
  if (!results.empty()) operands.push_back(Out(results));
  operands.push_back(In(InRegisters(Bank::kVector, WordsOf(call.getOperand(1)))));
  for (const Registers& each : data) operands.push_back(In(each));
  std::string text = absl::StrCat(IsLds(call)       ? "ds_"
                                  : IsScratch(call) ? "scratch_"
                                                    : "global_",
                                  name, " %");
  for (size_t i = 1; i < operands.size(); ++i) text += ", %";
  if (!IsLds(call)) text += ", off";
  if (offset != 0) absl::StrAppend(&text, " offset:", offset);
  MachineInstruction& access = block_->Add(text, operands);
  access.has_effect = true;
  access.counter = IsLds(call)       ? Counter::kLds
                   : results.empty() ? Counter::kVectorStores
                                     : Counter::kVectorLoads;
  return access;
}

Emitter::Words Emitter::Transfer(const Instruction& call, bool is_load) {
  const unsigned bytes = ConstantOperand(call, 2);
  const bool is_coherent = ConstantOperand(call, 3) != 0;
  Registers results;
  std::vector<Registers> data;
  if (is_load) {
    results = code_.NewRegisters(Bank::kVector, llvm::divideCeil(bytes, 4));
  } else {
    Words words;
    for (const Value* word : llvm::drop_begin(InputsOf(call), 4)) words.push_back(WordsOf(word)[0]);
    data.push_back(InRegisters(Bank::kVector, words));
  }
  const char* kind = !is_load ? "store_b" : bytes < 4 ? "load_u" : "load_b";
  MachineInstruction& access = Access(call, absl::StrCat(kind, 8 * bytes), results, data);
  access.has_effect = !is_load || is_coherent;
  if (is_coherent && !IsLds(call)) {
    access.text += target_.features.memory_scopes ? " scope:SCOPE_SYS"
                   : is_load                      ? " glc dlc"
                                                  : " dlc";
  }
  return AsWords(results);
}

Emitter::Words Emitter::Atomic(const Instruction& call, bool compares) {
  const Word last = WordsOf(call.getOperand(3))[0];
  std::string name = "cmpswap_b32";
  std::vector<Registers> data;
  if (!compares) {
    name = llvm::find_if(kAtomics, [&](const auto& each) {
             return each.first == ConstantOperand(call, 2);
           })->second;
    data = {InRegisters(Bank::kVector, last)};
  } else if (IsLds(call)) {
    name = "cmpstore_b32";
    data = {InRegisters(Bank::kVector, WordsOf(call.getOperand(2))),
            InRegisters(Bank::kVector, last)};
  } else {
    data = {InRegisters(Bank::kVector, {WordsOf(call.getOperand(2))[0], last})};
  }
  const bool is_lds_swap = IsLds(call) && name == "swap_b32";
  if (is_lds_swap) name = "storexchg_b32";
  const bool returns = !call.use_empty() || is_lds_swap;
  if (IsLds(call) && returns) name.insert(name.find('_'), "_rtn");
  const Registers found = returns ? code_.NewRegisters(Bank::kVector, 1) : Registers();
  MachineInstruction& access = Access(call, IsLds(call) ? name : "atomic_" + name, found, data);
  if (!IsLds(call) && returns)
    access.text += target_.features.memory_scopes ? " th:TH_ATOMIC_RETURN" : " glc";
  if (!IsLds(call) && target_.features.memory_scopes) access.text += " scope:SCOPE_SYS";
  return AsWords(found);
}

// A workgroup stays on one compute unit, so its waves share their caches.
void Emitter::Fence(bool is_wide) {
  const char* caches =
      target_.features.memory_scopes
          ? "global_wb scope:SCOPE_SYS\ns_wait_storecnt 0\nglobal_inv scope:SCOPE_SYS"
          : "buffer_gl1_inv\nbuffer_gl0_inv";
  MachineInstruction& fence = block_->Add(is_wide ? caches : "");
  fence.drains_memory = fence.has_effect = true;
}

Emitter::Words Emitter::EmitPrimitive(Primitive primitive, const Instruction& call) {
  switch (primitive) {
    case Primitive::kHigh:
      return {WordsOf(call.getOperand(0))[1]};
    case Primitive::kPair:
      return {WordsOf(call.getOperand(0))[0], WordsOf(call.getOperand(1))[0]};
    case Primitive::kInput:
      return AsWords(inputs_[ConstantOperand(call, 0)]);
    case Primitive::kScalarLoad: {
      const Registers pair = code_.NewRegisters(Bank::kScalar, 2);
      code_.blocks.front()
          .Add(absl::StrCat("s_load_b64 %, %, ", ConstantOperand(call, 1)),
               {Out(pair), In(inputs_[ConstantOperand(call, 0)])})
          .counter = Counter::kScalarLoads;
      return AsWords(pair);
    }
    case Primitive::kTables: {
      const Registers pair = code_.NewRegisters(Bank::kScalar, 2);
      code_.blocks.front().Add(
          "s_getpc_b64 %\ns_add_u32 %, %, .Ltables_#@rel32@lo+4\ns_addc_u32 %, %, "
          ".Ltables_#@rel32@hi+12",
          {Out(pair), Out(pair[0]), Out(pair[0]), Out(pair[1]), Out(pair[1])});
      return AsWords(pair);
    }
    case Primitive::kLoad:
    case Primitive::kStore:
      return Transfer(call, primitive == Primitive::kLoad);
    case Primitive::kAtomic:
    case Primitive::kSwapIf:
      return Atomic(call, primitive == Primitive::kSwapIf);
    case Primitive::kFence:
      Fence(ConstantOperand(call, 0) != 0);
      return {};
    case Primitive::kBarrier:
      Fence(false);
      block_
          ->Add(target_.features.split_barrier ? "s_barrier_signal -1\ns_barrier_wait -1"
                                               : "s_barrier")
          .has_effect = true;
      return {};
    case Primitive::kTrap:
      block_->Add("s_trap 2").has_effect = true;
      return {};
  }
  llvm_unreachable("every primitive has a case");
}

}  // namespace wavejit::compiler
