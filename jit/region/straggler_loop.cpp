#include "jit/region/straggler_loop.h"

#include <set>

#include "absl/cleanup/cleanup.h"
#include "jit/loop_passes.h"
#include "jit/lower/host_floats.h"
#include "jit/region/lane_paths.h"
#include "jit/region/straggler_accesses.h"
#include "jit/region/straggler_tuning.h"
#include "jit/region/usual_path.h"

namespace wavejit::jit {
namespace {

using pcode::kU32;
using Path = LaneState::Path;
using Result = StragglerLoop::Result;
using Round = StragglerRound;

void SetBits(llvm::IRBuilder<>& ir, llvm::Value* cell, llvm::Value* bits) {
  ir.CreateStore(ir.CreateOr(ir.CreateLoad(bits->getType(), cell), bits), cell);
}

// It stands for setting `count` bits of a cell, from `first` on.
llvm::Function* DeclareRan(llvm::Module& module) {
  llvm::IRBuilder<> ir(module.getContext());
  auto* ran =
      llvm::cast<llvm::Function>(module
                                     .getOrInsertFunction("ran", ir.getVoidTy(), ir.getPtrTy(),
                                                          ir.getInt32Ty(), ir.getInt32Ty())
                                     .getCallee());
  ran->addFnAttr(kNotesTrips);
  ran->setOnlyAccessesInaccessibleMemory();
  ran->setDoesNotThrow();
  ran->setWillReturn();
  return ran;
}

void ResolveRan(llvm::Module& module) {
  for (llvm::User* user : llvm::make_early_inc_range(DeclareRan(module)->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    llvm::IRBuilder<> ir(call);
    const auto operand = [&](unsigned i) {
      return ir.CreateZExt(call->getArgOperand(i), ir.getInt64Ty());
    };
    llvm::Value* ones = ir.CreateNot(ir.CreateShl(ir.getInt64(UINT64_MAX), operand(2)));
    SetBits(ir, call->getArgOperand(0), ir.CreateShl(ones, operand(1)));
    call->eraseFromParent();
  }
}

std::optional<StragglerLoop::Row> FindRow(const RegionGraph::Node& head) {
  std::set<unsigned> written;
  for (const RegionGraph::Instruction& instruction : head.instructions) {
    const Effects& effects = instruction.effects;
    const Effects::Registers& reads = effects.vector_reads;
    if (effects.site && !effects.stores && reads.size() == 2 && reads[0] + 1 == reads[1] &&
        !written.contains(reads[0])) {
      return {{static_cast<uint16_t>(SiteIndex(*effects.site, Access::kLoad)), reads[0]}};
    }
    written.insert(effects.vector_writes.begin(), effects.vector_writes.end());
  }
  return std::nullopt;
}

class StragglerLowering {
 public:
  StragglerLowering(Builder& builder, LaneFunction& lane, const LoopChain& chain,
                    const Live& afterwards)
      : builder_(builder),
        ir_(builder.ir),
        lane_(lane),
        chain_(chain),
        afterwards_(afterwards),
        state_(builder, lane) {}

  std::optional<StragglerLoop> Run() {
    CountInstructions();
    facts_.row = FindRow(*chain_.links.front().node);
    std::vector unfinished = {BeginTrip()};
    std::optional<LanePaths> paths =
        LowerPaths(builder_, state_, lane_, chain_, [&](unsigned link) { NoteRan(link); });
    if (!paths || paths->staying.empty() || paths->leaving.empty()) return std::nullopt;
    staying_ = std::move(paths->staying);
    const Live& at_head = chain_.links.front().node->live_in;
    if (!Report(unfinished, at_head, /*finished=*/false) ||
        !Report(paths->leaving, afterwards_, /*finished=*/true)) {
      return std::nullopt;
    }
    state_.CloseLoop(staying_);
    for (const Path& path : staying_) {
      trip_->addIncoming(next_trip_, path.block);
      llvm::BranchInst::Create(state_.head(), path.block);
    }
    if (!LowerAccesses(builder_, state_, lane_, paths->places, trip_, facts_)) return std::nullopt;
    return facts_;
  }

 private:
  llvm::Value* InRound(size_t offset) {
    return builder_.At(lane_.function->getArg(LaneFunction::kPlan), offset);
  }

  llvm::Value* AtEntry(llvm::function_ref<llvm::Value*()> emit) {
    const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
    ir_.SetInsertPoint(lane_.function->getEntryBlock().getTerminator());
    return emit();
  }

  void CountInstructions() {
    facts_.parts = chain_.links.size();
    facts_.wave_size = builder_.geometry.wave_size;
    for (const auto& [index, link] : llvm::enumerate(chain_.links)) {
      facts_.instructions[link.may_be_skipped ? index : 0] += link.node->instructions.size();
      facts_.most_instructions += link.node->instructions.size();
    }
  }

  // Gives the path on which the round has ended first.
  Path BeginTrip() {
    trip_ = ir_.CreatePHI(ir_.getInt32Ty(), 2);
    trip_->addIncoming(ir_.getInt32(0), &lane_.function->getEntryBlock());
    next_trip_ = ir_.CreateAdd(trip_, ir_.getInt32(1));
    Path ended = state_.path();
    ended.block = builder_.NewBlock("round_ended");
    llvm::BasicBlock* go_on = builder_.NewBlock("go_on");
    llvm::Value* most = AtEntry(
        [&] { return ir_.CreateLoad(ir_.getInt32Ty(), InRound(offsetof(Round, most_trips))); });
    builder_.BranchUnlikely(ir_.CreateICmpEQ(trip_, most), ended.block, go_on);
    ir_.SetInsertPoint(go_on);
    return ended;
  }

  void NoteRan(unsigned link) {
    llvm::Value* cell =
        AtEntry([&] { return InRound(offsetof(Round, ran) + link * sizeof(uint64_t)); });
    ir_.CreateCall(DeclareRan(*lane_.function->getParent()), {cell, trip_, ir_.getInt32(1)});
  }

  std::vector<LaneFunction::Register> WrittenAmong(const Live& live) const {
    std::set<LaneFunction::Register> written;
    for (const LoopChain::Link& link : chain_.links) {
      for (const RegionGraph::Instruction& instruction : link.node->instructions) {
        for (const unsigned number : instruction.effects.scalar_writes) {
          const bool is_exec = number - kExecRegister < builder_.geometry.wave_size / 32;
          if (live.scalars[number] && !is_exec) written.insert({false, number});
        }
        for (const unsigned number : instruction.effects.vector_writes) {
          if (live.active[number] || live.inactive[number]) written.insert({true, number});
        }
      }
    }
    return {written.begin(), written.end()};
  }

  // Whether `holds` does at the end of every path, to which it may add code.
  bool OnEvery(std::vector<Path>& paths, llvm::function_ref<bool()> holds) {
    return llvm::all_of(paths, [&](Path& path) {
      state_.Follow(path);
      const bool result = holds();
      path = state_.path();
      return result;
    });
  }

  // A scalar register that depends on other lanes is taken for a mask. Lanes can then set their own
  // bits of it, if a trip leaves the idle lanes' bits alone.
  std::optional<Result> Classify(LaneFunction::Register written, std::vector<Path>& ends,
                                 bool finished) {
    const auto number = static_cast<uint16_t>(written.number);
    if (written.is_vector) return Result{Result::kVector, number};
    const bool is_uniform = OnEvery(ends, [&] {
      llvm::Value* value = builder_.Scalar(state_.Read(written));
      state_.CloseLoop(staying_);
      return !lane_.DependsOnWave(value);
    });
    if (is_uniform) return Result{Result::kScalar, number};
    const auto mask = static_cast<uint16_t>(number & -(builder_.geometry.wave_size / 32));
    const auto keeps_idle_bits = [&] { return state_.KeepsIdleBits(mask); };
    const bool is_mask = mask < kExecRegister && OnEvery(staying_, keeps_idle_bits) &&
                         (!finished || OnEvery(ends, keeps_idle_bits));
    return is_mask ? std::optional(Result{Result::kMaskBit, mask}) : std::nullopt;
  }

  void NoteEnd(llvm::Value* lane, bool finished) {
    llvm::Value* place = ir_.CreateAdd(ir_.CreateMul(trip_, ir_.getInt32(2 * kMaxLanes)),
                                       ir_.CreateAdd(builder_.Scalar(state_.Lane()),
                                                     ir_.getInt32((finished ? 2 : 1) * kMaxLanes)));
    llvm::Value* furthest = InRound(offsetof(Round, furthest));
    ir_.CreateStore(ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umax, place,
                                              ir_.CreateLoad(ir_.getInt32Ty(), furthest)),
                    furthest);
    if (finished)
      SetBits(ir_, InRound(offsetof(Round, finished)), ir_.CreateShl(ir_.getInt64(1), lane));
  }

  // Ends each path by telling the round where the lane got to.
  bool Report(std::vector<Path>& ends, const Live& live, bool finished) {
    auto& [count, results] = finished ? facts_.if_finished : facts_.if_unfinished;
    for (const LaneFunction::Register written : WrittenAmong(live)) {
      const std::optional<Result> result = Classify(written, ends, finished);
      if (!result || count == results.size()) return false;
      results[count++] = *result;
    }
    return OnEvery(ends, [&] {
      llvm::Value* lane = lane_.function->getArg(LaneFunction::kLane);
      NoteEnd(lane, finished);
      llvm::Value* cells = ir_.CreateGEP(ir_.getInt32Ty(), InRound(offsetof(Round, results)), lane);
      for (size_t i = 0; i < count; ++i) {
        const auto [kind, number] = results[i];
        const Value value = kind == Result::kMaskBit
                                ? builder_.Resize(state_.LaneBit(state_.ReadMask(number)), kU32)
                                : state_.Read({kind == Result::kVector, number});
        ir_.CreateStore(builder_.Scalar(value), builder_.At(cells, i * sizeof(Round::results[0])));
      }
      ir_.CreateRet(ir_.getTrue());
      return true;
    });
  }

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  LaneFunction& lane_;
  const LoopChain& chain_;
  const Live& afterwards_;
  LaneState state_;
  StragglerLoop facts_ = {};
  std::vector<Path> staying_;
  llvm::PHINode* trip_ = nullptr;
  llvm::Value* next_trip_ = nullptr;
};

// Moves the body into a StragglerFunction, which has the first three arguments.
llvm::Function* Narrow(llvm::Function& lane, const std::string& name) {
  const auto parameters = lane.getFunctionType()->params().take_front(LaneFunction::kPlanning);
  llvm::Function* function =
      llvm::Function::Create(llvm::FunctionType::get(lane.getReturnType(), parameters, false),
                             llvm::GlobalValue::InternalLinkage, name, lane.getParent());
  function->addRetAttr(llvm::Attribute::ZExt);
  function->setDoesNotThrow();
  function->splice(function->begin(), &lane);
  for (auto [from, to] : llvm::zip(lane.args(), function->args())) from.replaceAllUsesWith(&to);
  return function;
}

}  // namespace

std::optional<StragglerForm> LowerStragglerLoop(const Compiler& compiler, llvm::Module& module,
                                                const RegionGraph& graph, const LoopChain& chain,
                                                const std::string& name) {
  Builder builder(module.getContext(), graph.geometry);
  builder.defers_floats = true;
  LaneFunction lane = {.function = DeclareLaneFunction(module, builder)};
  const absl::Cleanup erase = [&] { lane.function->eraseFromParent(); };
  const std::optional<StragglerLoop> facts =
      StragglerLowering(builder, lane, chain, graph.nodes[chain.after].live_in).Run();
  if (!facts) return std::nullopt;
  LoopPasses passes(*lane.function, compiler);
  passes.JoinHalves();
  passes.Simplify();
  if (lane.DependsOnWave()) return std::nullopt;
  const bool leaps = TuneStraggler(passes, graph.geometry);
  passes.Forget();
  ResolveRan(module);
  ResolveDeferredFloats(*lane.function, graph.geometry);
  const bool gathers =
      llvm::any_of(lane.translations, [](const auto& each) { return !each.is_scalar; });
  return StragglerForm{Narrow(*lane.function, name), *facts,
                       MostStragglers(graph.geometry, gathers, leaps), leaps, chain.after};
}

}  // namespace wavejit::jit
