#include "compiler/machine/emitter.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace wavejit::compiler {
namespace {

bool IsInline(int64_t number) { return number >= -16 && number <= 64; }

std::string ConstantText(uint32_t bits) {
  const auto number = static_cast<int32_t>(bits);
  return IsInline(number) ? absl::StrCat(number) : absl::StrFormat("%#x", bits);
}

std::string WithSigns(std::string text, const Binding& source) {
  if (source.is_absolute) text = "abs(" + text + ")";
  return source.is_negated ? "neg(" + text + ")" : text;
}

}  // namespace

Emitter::Emitter(const Target& target, const Cover& cover, bool uses_scalar_unit, MachineCode& code)
    : target_(target),
      cover_(cover),
      uses_scalar_unit_(uses_scalar_unit),
      code_(code),
      block_(&code.blocks.emplace_back()) {
  ReceiveInputs();
}

Emitter::Words Emitter::AsWords(const Registers& registers) {
  Words words;
  for (const Register each : registers) words.push_back({false, each});
  return words;
}

Emitter::Words Emitter::WordsOf(const Value* value) {
  if (!llvm::isa<llvm::Constant>(value)) return values_.at(value);
  uint64_t bits = 0;
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value)) {
    bits = integer->getSExtValue();
  } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value)) {
    bits = real->getValue().bitcastToAPInt().getZExtValue();
  }
  Words words = {{true, llvm::Lo_32(bits)}};
  if (BitsOf(value) == 64) words.push_back({true, llvm::Hi_32(bits)});
  return words;
}

// A phi takes its value from registers of its own, so that filling them disturbs no other path.
const Registers& Emitter::Incoming(const llvm::PHINode& phi) {
  Registers& registers = incoming_[&phi];
  if (registers.empty()) registers = code_.NewRegisters(Bank::kVector, BitsOf(&phi) / 32);
  return registers;
}

Register Emitter::MaskOf(const Value* condition) {
  const auto* instruction = llvm::dyn_cast<Instruction>(condition);
  if (instruction == nullptr || instruction->getParent() == source_) {
    return InRegisters(Bank::kScalar, WordsOf(condition))[0];
  }
  if (!booleans_in_lanes_.contains(condition)) {
    Block* current = std::exchange(block_, blocks_.at(instruction->getParent()));
    const Register mask = InRegisters(Bank::kScalar, WordsOf(condition))[0];
    const Register lanes = booleans_in_lanes_[condition] = code_.NewRegister(Bank::kVector);
    std::exchange(block_, current)->Add("v_cndmask_b32 %, 0, 1, %", {Out(lanes), In(mask)});
  }
  if (!local_masks_.contains(condition)) {
    const Register mask = local_masks_[condition] = code_.NewRegister(Bank::kScalar);
    block_->Add("v_cmp_ne_u32 %, 0, %", {Out(mask), In(booleans_in_lanes_[condition])});
  }
  return local_masks_[condition];
}

// Whether the words can be one operand as they are.
bool Emitter::IsIn(Bank bank, llvm::ArrayRef<Word> words) const {
  return llvm::all_of(llvm::enumerate(words), [&](const auto& each) {
    const Word word = each.value();
    return !word.is_constant && word.value == words[0].value + each.index() &&
           code_.registers[word.value].bank == bank &&
           code_.registers[word.value].first == code_.registers[words[0].value].first;
  });
}

void Emitter::Copy(Register to, Word from) {
  const Bank bank = code_.registers[to].bank;
  const std::string move = bank == Bank::kVector ? "v_mov_b32 %, " : "s_mov_b32 %, ";
  if (from.is_constant) {
    block_->Add(move + ConstantText(from.value), {Out(to)});
  } else {
    block_->Add(move + "%", {Out(to), In(from.value)}).is_copy = IsIn(bank, from);
  }
}

Registers Emitter::InRegisters(Bank bank, llvm::ArrayRef<Word> words) {
  if (IsIn(bank, words))
    return Registers(llvm::map_range(words, [](Word word) { return word.value; }));
  const Registers registers = code_.NewRegisters(bank, words.size());
  for (auto [to, from] : llvm::zip(registers, words)) Copy(to, from);
  return registers;
}

Emitter::Words Emitter::SourceWords(const Match& match, const Slot& slot) {
  const Value* value = match.sources[slot.index].value;
  if (value == nullptr) return {{true, 0}};
  Words words = BitsOf(value) == 1 ? AsWords({MaskOf(value)}) : WordsOf(value);
  words.truncate(slot.bits == 64 ? 2 : 1);
  return words;
}

// The entry block runs once, with the whole wave, so a value from scalars alone can stay one.
bool Emitter::SuitsScalarUnit(const Match& match) {
  if (!uses_scalar_unit_ || !source_->isEntryBlock()) return false;
  return llvm::all_of(match.pattern->operands, [&](const Slot& slot) {
    if (slot.is_result) return true;
    const Words words = SourceWords(match, slot);
    return llvm::none_of(words, [&](Word word) { return IsIn(Bank::kVector, word); });
  });
}

Emitter::Words Emitter::Compute(const Match& match) {
  const Pattern& pattern = *match.pattern;
  const Bank own_bank = pattern.is_scalar ? Bank::kScalar : Bank::kVector;
  const auto slots_of = [&](unsigned bits) {
    return llvm::count_if(pattern.operands,
                          [&](const Slot& slot) { return !slot.is_result && slot.bits == bits; });
  };
  // A vector instruction reads at most two scalar values, and a 64-bit shift one. Any instruction
  // has room for one literal.
  long scalars_left = pattern.is_scalar ? kMaxSources : (slots_of(64) != 0 ? 1 : 2) - slots_of(1);
  bool has_literal = false;

  MachineInstruction instruction;
  std::vector<std::string> texts;
  Registers wanted;
  for (const Slot& slot : pattern.operands) {
    if (slot.is_result) {
      const Registers made =
          code_.NewRegisters(slot.bits == 1 ? Bank::kScalar : own_bank, slot.bits == 64 ? 2 : 1);
      if (slot.index == pattern.result) wanted = made;
      instruction.writes_early |= slot.bits == 64 && !pattern.is_scalar;
      instruction.operands.push_back(Out(made));
      texts.emplace_back("%");
      continue;
    }
    const Binding& source = match.sources[slot.index];
    const Words words = SourceWords(match, slot);
    const auto number = static_cast<int32_t>(words[0].value);
    const bool is_constant = words[0].is_constant && words.back().is_constant;
    const bool is_inline =
        is_constant && IsInline(number) &&
        (words.size() == 1 || static_cast<int32_t>(words[1].value) == number >> 31);
    const bool is_literal =
        is_constant && !is_inline && words.size() == 1 && !has_literal && scalars_left > 0;
    if (is_inline || is_literal) {
      has_literal |= is_literal;
      scalars_left -= is_literal ? 1 : 0;
      texts.push_back(WithSigns(ConstantText(number), source));
      continue;
    }
    const bool stays_scalar = slot.bits == 1 || (IsIn(Bank::kScalar, words) && scalars_left-- > 0);
    instruction.operands.push_back(In(InRegisters(stays_scalar ? Bank::kScalar : own_bank, words)));
    texts.push_back(WithSigns("%", source));
  }
  instruction.text = absl::StrCat(pattern.mnemonic, " ", absl::StrJoin(texts, ", "));
  block_->instructions.push_back(std::move(instruction));
  return AsWords(wanted);
}

Emitter::Words Emitter::Translate(const Instruction& instruction, const Choice& choice) {
  if (choice.scalar && (!choice.vector || SuitsScalarUnit(*choice.scalar)))
    return Compute(*choice.scalar);
  if (choice.vector) return Compute(*choice.vector);
  if (const std::optional<Primitive> primitive = PrimitiveOf(&instruction))
    return EmitPrimitive(*primitive, instruction);
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    const Registers own = code_.NewRegisters(Bank::kVector, BitsOf(phi) / 32);
    for (auto [to, from] : llvm::zip(own, Incoming(*phi))) Copy(to, {false, from});
    return AsWords(own);
  }
  const Value* input = instruction.getOperand(0);
  if (BitsOf(input) == 1) return AsWords({MaskOf(input)});
  const Words words = WordsOf(input);
  if (llvm::isa<llvm::ExtractElementInst>(instruction))
    return {words[ConstantOperand(instruction, 1)]};
  return Words(llvm::ArrayRef(words).take_front(BitsOf(&instruction) / 32));
}

std::optional<Register> Emitter::Emit(const BasicBlock& source, Block& block) {
  source_ = &source;
  block_ = blocks_[&source] = &block;
  local_masks_.clear();
  for (const Instruction& instruction : source) {
    const auto choice = cover_.find(&instruction);
    if (choice == cover_.end() || instruction.isTerminator()) continue;
    Words words = Translate(instruction, choice->second);
    values_[&instruction] = std::move(words);
  }
  for (const BasicBlock* next : llvm::successors(&source)) {
    for (const llvm::PHINode& phi : next->phis()) {
      const Words words = WordsOf(phi.getIncomingValueForBlock(&source));
      for (auto [to, from] : llvm::zip(Incoming(phi), words)) Copy(to, from);
    }
  }
  if (source.getTerminator()->getNumSuccessors() < 2) return std::nullopt;
  return MaskOf(llvm::cast<llvm::BranchInst>(source.getTerminator())->getCondition());
}

}  // namespace wavejit::compiler
