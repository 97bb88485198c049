#include "jit/lower/host_floats.h"
#include "jit/region/leap.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"

namespace wavejit::jit {
namespace {

// Arithmetic on doubles must fit one host vector.
unsigned TripsInLeap(const UsualPath& path, const Geometry& geometry) {
  const auto is_wide = [](const llvm::Instruction& each) {
    return DeferredOp(each).has_value() && each.getType()->isDoubleTy();
  };
  const auto has_wide = [&](const auto& step) { return llvm::any_of(*step.block, is_wide); };
  return llvm::any_of(path.steps(), has_wide) ? geometry.chunk_lanes / 2 : geometry.chunk_lanes;
}

class VectorLeap {
 public:
  VectorLeap(const UsualPath& path, llvm::ScalarEvolution& evolution, const Geometry& geometry)
      : loop_(path.loop()),
        path_(path),
        head_(path.head()),
        evolution_(evolution),
        builder_(head_->getContext(), geometry),
        ir_(builder_.ir),
        trips_(TripsInLeap(path, geometry)) {}

  bool Run() {
    auto* look = llvm::BasicBlock::Create(ir_.getContext(), "look_ahead", head_->getParent());
    ir_.SetInsertPoint(look);
    usual_ = Splat(ir_.getTrue());
    for (const UsualPath::Step& step : path_.steps()) Follow(step);
    for (llvm::PHINode& variable : head_->phis()) Wide(&variable);
    if (!suits_) {
      look->dropAllReferences();
      look->eraseFromParent();
      return false;
    }
    Connect(look);
    return true;
  }

 private:
  llvm::Type* WideType(llvm::Type* type) const { return llvm::FixedVectorType::get(type, trips_); }
  llvm::Value* Splat(llvm::Value* value) { return ir_.CreateVectorSplat(trips_, value); }
  llvm::Value* Refuse(llvm::Type* type) {
    suits_ = false;
    return llvm::PoisonValue::get(type);
  }
  llvm::Value* Multiples(llvm::Value* step) {
    return ir_.CreateMul(ir_.CreateStepVector(WideType(step->getType())), Splat(step));
  }

  // A trip after one that leaves the path may compute anything.
  void Require(llvm::Value* holds) { usual_ = ir_.CreateAnd(usual_, ir_.CreateFreeze(holds)); }

  void Follow(const UsualPath::Step& step) {
    for (llvm::Instruction& each : *step.block) {
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&each)) {
        llvm::Value* loaded = Load(*load);
        wide_[load] = loaded;
      }
    }
    if (step.condition == nullptr) return;
    Require(step.wanted ? Wide(step.condition) : ir_.CreateNot(Wide(step.condition)));
  }

  // Only for the trips that have come this far, and so have checked their bounds.
  llvm::Value* Load(llvm::LoadInst& load) {
    llvm::Type* type = load.getType();
    llvm::Value* pointer = load.getPointerOperand();
    if (evolution_.isLoopInvariant(evolution_.getSCEV(pointer), &loop_)) {
      llvm::Value* safe = ir_.CreateSelect(ir_.CreateExtractElement(usual_, uint64_t{0}),
                                           First(pointer), head_->getParent()->getArg(0));
      return Splat(ir_.CreateAlignedLoad(type, safe, llvm::Align()));
    }
    const uint64_t bytes = type->getPrimitiveSizeInBits() / 8;
    llvm::PredicatedScalarEvolution assumed(evolution_, loop_);
    const llvm::SCEVAddRecExpr* walk = assumed.getAsAddRec(pointer);
    if (walk == nullptr || (bytes < 4 && !builder_.geometry.uses_avx512) ||
        walk->getStepRecurrence(evolution_) != evolution_.getConstant(ir_.getInt64(bytes))) {
      return Refuse(WideType(type));
    }
    llvm::Value* first = ir_.CreateFreeze(First(pointer));
    // The analysis speaks only for trips that are made, and only if no narrow counter wraps.
    llvm::Value* each = Wide(pointer);
    Require(ir_.CreateICmpEQ(each, ir_.CreatePtrAdd(first, Multiples(ir_.getInt64(bytes)))));
    return ir_.CreateMaskedLoad(WideType(type), first, llvm::Align(), usual_,
                                llvm::Constant::getNullValue(WideType(type)));
  }

  llvm::Instruction* Copy(const llvm::Instruction& original,
                          llvm::function_ref<llvm::Value*(llvm::Value*)> operand) {
    llvm::Instruction* copy = original.clone();
    for (llvm::Use& use : copy->operands()) use = operand(use);
    copy->dropPoisonGeneratingAnnotations();
    return ir_.Insert(copy);
  }

  // The value in the first trip.
  llvm::Value* First(llvm::Value* value) {
    if (loop_.isLoopInvariant(value)) return value;
    auto* instruction = llvm::cast<llvm::Instruction>(value);
    if (llvm::isa<llvm::PHINode>(value) && instruction->getParent() == head_) return value;
    if (llvm::isa<llvm::PHINode, llvm::LoadInst>(value) ||
        !llvm::isSafeToSpeculativelyExecute(instruction)) {
      return ir_.CreateExtractElement(Wide(value), uint64_t{0});
    }
    if (llvm::Value* known = first_.lookup(value)) return known;
    llvm::Value* copy = Copy(*instruction, [&](llvm::Value* each) { return First(each); });
    return first_[value] = copy;
  }

  // The value in each trip.
  llvm::Value* Wide(llvm::Value* value) {
    if (!llvm::VectorType::isValidElementType(value->getType())) return Refuse(value->getType());
    if (loop_.isLoopInvariant(value)) return Splat(value);
    // A variable that does more than count may depend on itself.
    if (const auto [entry, is_new] = wide_.try_emplace(value); !is_new) {
      return entry->second != nullptr ? entry->second : Refuse(WideType(value->getType()));
    }
    llvm::Value* wide = Widen(llvm::cast<llvm::Instruction>(*value));
    return wide_[value] = wide;
  }

  llvm::Value* Widen(llvm::Instruction& instruction) {
    llvm::Type* type = WideType(instruction.getType());
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      return phi->getParent() == head_ ? WidenVariable(*phi) : Wide(path_.Incoming(*phi));
    }
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) return WidenCall(*call);
    if (!llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::CmpInst,
                   llvm::SelectInst, llvm::FreezeInst, llvm::GetElementPtrInst>(instruction) ||
        instruction.isIntDivRem()) {
      return Refuse(type);
    }
    llvm::Instruction* copy = Copy(instruction, [&](llvm::Value* each) { return Wide(each); });
    copy->mutateType(type);
    return copy;
  }

  llvm::Value* WidenVariable(llvm::PHINode& variable) {
    if (llvm::Value* step = path_.StepOf(variable)) {
      llvm::Value* multiples = Multiples(step);
      return ir_.CreateAdd(Splat(&variable), multiples);
    }
    llvm::Value* next = Wide(path_.Incoming(variable));
    return ir_.CreateShuffleVector(Splat(&variable), next,
                                   llvm::createSequentialMask(trips_ - 1, trips_, /*NumUndefs=*/0));
  }

  llvm::Value* WidenCall(llvm::CallInst& call) {
    llvm::Type* type = WideType(call.getType());
    const std::optional<Op> op = DeferredOp(call);
    const llvm::Intrinsic::ID id = call.getIntrinsicID();
    if (!op && !llvm::isTriviallyVectorizable(id)) return Refuse(type);
    Value::Parts arguments;
    for (const auto& [i, argument] : llvm::enumerate(call.args())) {
      const bool is_flag = !op && llvm::isVectorIntrinsicWithScalarOpAtArg(id, i, nullptr);
      suits_ &= !is_flag || loop_.isLoopInvariant(argument);
      arguments.push_back(is_flag ? argument.get() : Wide(argument));
    }
    if (!suits_) return Refuse(type);
    return op ? HostArithmetic(builder_, *op, arguments, Rounding::kNearestEven)
              : ir_.CreateIntrinsic(type, id, arguments);
  }

  UsualPath::Values Pass(llvm::Value* count) {
    return path_.Pass(ir_, count, [&](llvm::PHINode& variable) {
      llvm::Value* next = path_.Incoming(variable);
      if (!loop_.isLoopInvariant(next)) {
        next = ir_.CreateExtractElement(Wide(next), ir_.CreateSub(count, ir_.getInt32(1)));
      }
      return ir_.CreateSelect(ir_.CreateIsNull(count), &variable, next);
    });
  }

  // After a whole leap comes another, which need not wait for this one's result.
  void Connect(llvm::BasicBlock* look) {
    llvm::BasicBlock* whole = builder_.NewBlock("whole_leap");
    llvm::BasicBlock* partial = builder_.NewBlock("partial_leap");
    llvm::Value* unusual = ir_.CreateBitCast(ir_.CreateNot(usual_), ir_.getIntNTy(trips_));
    ir_.CreateCondBr(ir_.CreateIsNull(unusual), whole, partial);
    ir_.SetInsertPoint(whole);
    const UsualPath::Values after_whole = Pass(ir_.getInt32(trips_));
    ir_.CreateBr(head_);
    ir_.SetInsertPoint(partial);
    llvm::Value* count = ir_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, unusual, ir_.getTrue());
    path_.Insert(ir_, look, Pass(ir_.CreateZExt(count, ir_.getInt32Ty())));
    for (auto [variable, value] : llvm::zip(head_->phis(), after_whole)) {
      variable.addIncoming(value, whole);
    }
  }

  llvm::Loop& loop_;
  const UsualPath& path_;
  llvm::BasicBlock* head_;
  llvm::ScalarEvolution& evolution_;
  Builder builder_;
  llvm::IRBuilder<>& ir_;
  unsigned trips_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> first_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> wide_;
  llvm::Value* usual_ = nullptr;  // Whether each trip has kept to the path so far.
  bool suits_ = true;
};

}  // namespace

bool AddVectorLeap(const UsualPath& path, LoopPasses& passes, const Geometry& geometry) {
  return !path.has_forks() && VectorLeap(path, passes.evolution(), geometry).Run();
}

}  // namespace wavejit::jit
