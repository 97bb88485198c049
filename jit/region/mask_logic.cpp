#include "jit/region/mask_logic.h"

#include <map>

#include "jit/compiler.h"
#include "jit/lower/lowering.h"

namespace wavejit::jit {
namespace {

constexpr std::array<uint64_t, 6> kVariables = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                0xffff0000ffff0000, 0xffffffff00000000};

// Sees the scalar registers as whole masks, of which it knows nothing at first.
class MaskState : public WaveState {
 public:
  struct Mask {
    llvm::Value* before;
    std::vector<Value> dwords;
    bool is_written = false;
  };

  MaskState(Builder& builder, llvm::Function& function)
      : WaveState(builder, function.getArg(0)), function_(function) {}

  Value Locate(const Value& /*pc*/) override { return Unknown(pcode::kU64); }
  Value ReadScalar(const Value& number, unsigned dword) override {
    return MaskOf(number.bits + dword).dwords[(number.bits + dword) % size_];
  }
  void WriteScalar(const Value& number, unsigned dword, const Value& value) override {
    Mask& mask = MaskOf(number.bits + dword);
    mask.dwords[(number.bits + dword) % size_] = value;
    mask.is_written = number.bits + dword < kExecRegister + size_;
  }

  std::map<unsigned, Mask> masks;

 private:
  Value Unknown(Type type) {
    return builder_.Uniform(
        type, builder_.ir.CreateLoad(builder_.ContainerOf(type), function_.getArg(1)));
  }

  Mask& MaskOf(unsigned number) {
    Mask& mask = masks[number - number % size_];
    if (mask.dwords.empty()) {
      const Value whole = Unknown(builder_.MaskType());
      mask = {whole.parts[0], builder_.Dwords(whole)};
    }
    return mask;
  }

  llvm::Function& function_;
  const unsigned size_ = builder_.geometry.wave_size / 32;
};

class TruthTables {
 public:
  uint64_t Of(llvm::Value* mask) {
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(mask)) {
      if (known->isZero() || known->isMinusOne()) return known->getSExtValue();
    }
    const auto* logic = llvm::dyn_cast<llvm::BinaryOperator>(mask);
    if (logic == nullptr || !logic->isBitwiseLogicOp()) {
      if (!IsVariable(mask)) variables_.push_back(mask);
      return kVariables[(llvm::find(variables_, mask) - variables_.begin()) % kVariables.size()];
    }
    const uint64_t left = Of(logic->getOperand(0));
    const uint64_t right = Of(logic->getOperand(1));
    if (logic->getOpcode() == llvm::Instruction::And) return left & right;
    return logic->getOpcode() == llvm::Instruction::Or ? left | right : left ^ right;
  }

  bool IsVariable(llvm::Value* mask) const { return llvm::is_contained(variables_, mask); }
  bool HasTooManyVariables() const { return variables_.size() > kVariables.size(); }

 private:
  std::vector<llvm::Value*> variables_;
};

}  // namespace

std::vector<MaskLogic> FindMaskLogic(llvm::Module& scratch, const Geometry& geometry,
                                     const RegionGraph::Instruction& instruction) {
  llvm::Function* function = NewSlotFunction(scratch, "");
  Builder builder(scratch.getContext(), geometry);
  builder.ir.SetInsertPoint(llvm::BasicBlock::Create(scratch.getContext(), "", function));
  MaskState state(builder, *function);
  LowerInstruction(builder, state, instruction.halves, instruction.placement);
  TruthTables tables;
  std::vector<MaskLogic> logic;
  for (const auto& [number, mask] : state.masks) {
    if (!mask.is_written) continue;
    llvm::Value* after = builder.Scalar(builder.FromDwords(builder.MaskType(), mask.dwords));
    logic.emplace_back(number, tables.Of(mask.before), tables.Of(after));
  }
  for (const auto& [number, mask] : state.masks) {
    if (mask.is_written || !tables.IsVariable(mask.before) || number > kExecRegister) continue;
    logic.emplace_back(number, tables.Of(mask.before), tables.Of(mask.before));
  }
  if (tables.HasTooManyVariables()) logic.clear();
  function->eraseFromParent();
  return logic;
}

}  // namespace wavejit::jit
