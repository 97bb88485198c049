#include "compiler/patterns/trace.h"

#include "compiler/patterns/arithmetic.h"
#include "lib/machine/wave.h"

namespace wavejit::compiler {
namespace {

using pcode::Node;
using pcode::Op;

class Tracer {
 public:
  Tracer(const pcode::Semantics& semantics, const pcode::Words& words, llvm::Module& module)
      : semantics_(semantics), words_(words), b_(module.getContext()), locals_(semantics.slots) {
    std::vector<Type*> parameters;
    for (unsigned source = 0; source < kMaxSources; ++source) {
      for (const unsigned bits : kSourceWidths) parameters.push_back(b_.getIntNTy(bits));
    }
    trace_.function =
        llvm::Function::Create(llvm::FunctionType::get(b_.getVoidTy(), parameters, false),
                               llvm::Function::ExternalLinkage, "", module);
    for (llvm::Argument& leaf : trace_.function->args()) leaf.addAttr(llvm::Attribute::NoUndef);
    b_.SetInsertPoint(BasicBlock::Create(b_.getContext(), "", trace_.function));
  }

  Trace Run(unsigned wanted) {
    try {
      for (const Node* part : {semantics_.fetch, semantics_.body, semantics_.store}) Visit(*part);
      if (results_.empty()) throw Refusal(sets_scc_ ? "it only sets SCC" : "it has no result");
    } catch (const Refusal&) {
      trace_.function->eraseFromParent();
      throw;
    }
    auto* any = llvm::FunctionType::get(b_.getVoidTy(), true);
    b_.CreateCall(trace_.function->getParent()->getOrInsertFunction("keep", any), results_[wanted]);
    b_.CreateRetVoid();
    return trace_;
  }

 private:
  Value* Visit(const Node& node) {
    if (node.type.is_float() && node.type.bits == 16) throw Refusal("it works on 16-bit floats");
    if (node.op == Op::kIf || node.op == Op::kSelect) return Choose(node);
    Values inputs;
    for (const Node* operand : node.operands) inputs.push_back(Visit(*operand));
    if (node.op >= Op::kConvert && node.op <= Op::kRoundEven) return Compute(b_, node, inputs);
    Type* type = TypeOf(b_, node.type);
    switch (node.op) {
      case Op::kConstant:
        if (node.type.is_array()) return llvm::Constant::getNullValue(type);
        return b_.CreateBitCast(b_.getInt(llvm::APInt(64, node.value).trunc(node.type.bits)), type);
      case Op::kField:
        return llvm::ConstantInt::get(type, pcode::Extract(words_, node.field()));
      case Op::kMode:
        return b_.getInt32(kDefaultMode);
      case Op::kLocal:
        return locals_[node.value];
      case Op::kSetLocal:
        return locals_[node.value] = inputs[0];
      case Op::kSetElement:
        return locals_[node.value] =
                   b_.CreateInsertElement(locals_[node.value], inputs[1], inputs[0]);
      case Op::kBlock:
        return inputs.empty() ? nullptr : inputs.back();
      case Op::kCall:
        return Call(*node.callee, inputs);
      case Op::kArray:
        return Array(type, inputs);
      case Op::kElement:
        return b_.CreateExtractElement(inputs[0], node.value);
      case Op::kReinterpret:
        return b_.CreateBitCast(inputs[0], type);
      case Op::kWithRounding:
        RequireNearestEven(inputs[0]);
        return inputs[1];
      case Op::kSource:  // A lone instruction is part of no idiom.
        return inputs[0];
      case Op::kIsMadeAs:
        return b_.getFalse();
      default:
        return Reach(node, inputs);
    }
  }

  // The nodes that go outside the lane's own arithmetic.
  Value* Reach(const Node& node, const Values& inputs) {
    switch (node.op) {
      case Op::kSgpr:
        return b_.CreateBitCast(Read(Number(inputs[0]), node.type.width()), TypeOf(b_, node.type));
      case Op::kVgpr:
        throw Refusal(Number(inputs[0]) == kVectorDestination ? "it reads its destination"
                                                              : "a source must be a VGPR");
      case Op::kSetSgpr:
      case Op::kSetVgpr:
        Write(Number(inputs[0]), inputs[1], node.op == Op::kSetSgpr);
        return nullptr;
      case Op::kBallot: {
        Value* mask = b_.CreateZExt(inputs[0], b_.getInt32Ty());
        ballots_[mask] = inputs[0];
        return mask;
      }
      case Op::kIsOpaque:
        return b_.getFalse();
      case Op::kInNoLane:
        return b_.CreateNot(inputs[0]);
      case Op::kLaneBit:
        if (const auto* leaf = llvm::dyn_cast<llvm::Argument>(inputs[0])) {
          return Leaf(SourceOf(*leaf), 1);
        }
        [[fallthrough]];
      case Op::kLane:
      case Op::kPermute:
      case Op::kAllLanes:
        throw Refusal("it works across lanes");
      default:
        throw Refusal("it controls the wave");
    }
  }

  Value* Choose(const Node& node) {
    Value* condition = Visit(*node.operands[0]);
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) {
      return Visit(*node.operands[known->isOne() ? 1 : 2]);
    }
    ++open_conditions_;
    std::vector<Value*> taken = locals_;
    Value* first = Visit(*node.operands[1]);
    std::swap(taken, locals_);
    Value* second = Visit(*node.operands[2]);
    --open_conditions_;
    for (auto [when_true, local] : llvm::zip(taken, locals_)) {
      if (when_true == nullptr || local == nullptr || when_true == local) continue;
      local = b_.CreateSelect(condition, when_true, local);
    }
    return node.type == pcode::kVoid ? nullptr : b_.CreateSelect(condition, first, second);
  }

  Value* Call(const pcode::Function& callee, const Values& arguments) {
    std::vector<Value*> frame(arguments.begin(), arguments.end());
    frame.resize(callee.slots);
    std::swap(frame, locals_);
    Value* result = Visit(*callee.body);
    std::swap(frame, locals_);
    return result;
  }

  Value* Array(Type* type, const Values& elements) {
    Value* array = llvm::PoisonValue::get(type);
    for (auto [i, each] : llvm::enumerate(elements)) array = b_.CreateInsertElement(array, each, i);
    return array;
  }

  static unsigned Number(const Value* value) {
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(value);
    if (known == nullptr) throw Refusal("it indexes registers");
    return known->getZExtValue();
  }

  Value* Leaf(unsigned source, unsigned bits) {
    const auto* width = llvm::find(kSourceWidths, bits);
    if (width == kSourceWidths.end()) throw Refusal("a source has more than 64 bits");
    trace_.source_bits[source] = bits;
    return trace_.function->getArg(source * kSourceWidths.size() + (width - kSourceWidths.begin()));
  }

  Value* Read(unsigned number, unsigned bits) {
    const auto* source = llvm::find(kSourceRegisters, number);
    if (source != kSourceRegisters.end()) return Leaf(source - kSourceRegisters.begin(), bits);
    if (number == kScalarDestination) throw Refusal("it reads its destination");
    throw Refusal("it reads ", number == kExecRegister  ? "EXEC"
                               : number == kSccRegister ? "SCC"
                                                        : "a register that is no operand");
  }

  void Write(unsigned number, Value* value, bool is_scalar) {
    // Compiled code never keeps a value in SCC.
    if (is_scalar && number == kSccRegister) {
      sets_scc_ = true;
      return;
    }
    if (number != kVectorDestination && number != kScalarDestination) {
      throw Refusal("it writes ", number == kExecRegister ? "EXEC" : "another register");
    }
    if (open_conditions_ != 0) throw Refusal("it may leave its destination unchanged");
    if (is_scalar && semantics_.encoding->unit == pcode::Unit::kValu) {
      value = ballots_.lookup(value);
      if (value == nullptr) throw Refusal("it takes a value from the vector unit to an SGPR");
    }
    if (value->getType()->isVectorTy()) throw Refusal("it works on packed values");
    results_.push_back(value);
    trace_.results.push_back({number, BitsOf(value)});
  }

  const pcode::Semantics& semantics_;
  const pcode::Words& words_;
  llvm::IRBuilder<> b_;
  std::vector<Value*> locals_;
  llvm::DenseMap<Value*, Value*> ballots_;
  Values results_;
  unsigned open_conditions_ = 0;
  bool sets_scc_ = false;
  Trace trace_;
};

}  // namespace

Trace TraceInstruction(const pcode::Semantics& semantics, const pcode::Words& words,
                       unsigned wanted, llvm::Module& module) {
  return Tracer(semantics, words, module).Run(wanted);
}

}  // namespace wavejit::compiler
