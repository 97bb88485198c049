#include "jit/region/chunk_loop.h"

#include "jit/lower/branch.h"
#include "jit/region/chunk_schedule.h"
#include "lib/machine/services.h"

namespace wavejit::jit {
namespace {

using Run = llvm::ArrayRef<RegionGraph::Instruction>;

// The registers of one host vector's lanes, all of which seem active.
class ChunkState : public WaveState {
 public:
  // `wave` is moved along to the chunk's lanes. The `kept` registers end in memory.
  ChunkState(Builder& builder, llvm::Value* wave, std::map<unsigned, Value> scalars, Run run,
             const Live::Vectors& kept)
      : WaveState(builder, wave), scalars_(std::move(scalars)), run_(run), kept_(kept) {
    for (const auto& [index, instruction] : llvm::enumerate(run)) {
      for (const unsigned number : instruction.effects.vector_writes) last_writes_[number] = index;
    }
  }

  void Lower() {
    for (; now_ < run_.size(); ++now_) {
      LowerInstruction(builder_, *this, run_[now_].halves, run_[now_].placement);
      std::erase_if(values_, [&](const auto& each) {
        return each.second.in_memory && !IsReadSoon(each.first);
      });
    }
  }

  Value ReadScalar(const Value& number, unsigned dword) override {
    return scalars_.at(number.bits + dword);
  }

  Value ReadVector(const Value& number, unsigned dword) override {
    const auto [entry, is_new] = values_.try_emplace(number.bits + dword);
    // Being volatile, a value that was let go is not kept after all, in a stack slot.
    if (is_new) entry->second = {builder_.LoadRow(VectorAddress(number, dword), true), true};
    return entry->second.value;
  }

  void WriteVector(const Value& number, llvm::ArrayRef<Value> dwords,
                   const Value& /*lanes*/) override {
    for (const auto& [i, dword] : llvm::enumerate(dwords)) {
      const unsigned index = number.bits + i;
      const bool stores = kept_[index] && last_writes_.at(index) == now_;
      if (stores) builder_.StoreRow(dword, VectorAddress(number, i));
      values_[index] = {dword, stores};
    }
  }

 private:
  struct Known {
    Value value;
    bool in_memory;
  };

  // The host has as many registers as two host vectors have lanes, and needs some for its work.
  bool IsReadSoon(unsigned number) const {
    const Run next = run_.drop_front(now_ + 1).take_front(builder_.geometry.chunk_lanes);
    return llvm::any_of(next, [&](const RegionGraph::Instruction& each) {
      return llvm::is_contained(each.effects.vector_reads, number);
    });
  }

  const std::map<unsigned, Value> scalars_;
  const Run run_;
  const Live::Vectors& kept_;
  std::map<unsigned, size_t> last_writes_;
  std::map<unsigned, Known> values_;
  size_t now_ = 0;
};

// Calls one of Services' two functions on rows, unless every lane is active.
void UnlessFull(Builder& builder, WaveState& state, size_t service, const Value& exec,
                llvm::Value* rows, size_t count) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Type* pointer = ir.getPtrTy();
  llvm::Type* i64 = ir.getInt64Ty();
  Branch if_full(builder, builder.Apply(Op::kEqual, exec, UINT64_MAX), /*likely=*/true);
  if_full.Otherwise();
  llvm::Value* copy = builder.StackBytes(
      "rows", ChunkSchedule::kMaxWrittenRegisters * 4 * builder.geometry.wave_size);
  ir.CreateCall(
      llvm::FunctionType::get(ir.getVoidTy(), {pointer, pointer, i64, pointer, i64}, false),
      state.Service(service),
      {state.wave(), rows, ir.getInt64(count), copy, ir.CreateZExt(builder.Scalar(exec), i64)});
  if_full.Join();
}

void EmitLoop(Builder& builder, llvm::Value* wave, std::map<unsigned, Value> scalars, Run run,
              const Live::Vectors& kept) {
  Geometry geometry = builder.geometry;
  geometry.is_one_chunk = true;
  Builder chunk(builder.ir.getContext(), geometry);
  llvm::IRBuilder<>& ir = chunk.ir;
  llvm::BasicBlock* before = builder.ir.GetInsertBlock();
  llvm::BasicBlock* body = builder.NewBlock("chunk");
  llvm::BasicBlock* done = builder.NewBlock("chunks_done");
  llvm::Value* end = builder.At(wave, uint64_t{4} * geometry.wave_size);
  builder.ir.CreateBr(body);
  ir.SetInsertPoint(body);
  llvm::PHINode* lanes = ir.CreatePHI(ir.getPtrTy(), 2);
  lanes->addIncoming(wave, before);
  ChunkState(chunk, lanes, std::move(scalars), run, kept).Lower();
  llvm::Value* next = chunk.At(lanes, uint64_t{4} * geometry.chunk_lanes);
  lanes->addIncoming(next, ir.GetInsertBlock());
  ir.CreateCondBr(ir.CreateICmpEQ(next, end), done, body);
  builder.ir.SetInsertPoint(done);
}

}  // namespace

// The loop writes every lane. If some are inactive, those that are still needed are put back.
void LowerChunkLoop(Builder& builder, RegionState& state, Run run, const Live& after) {
  RegionState::Demand before = {after};
  Live::Vectors written;
  for (const RegionGraph::Instruction& instruction : llvm::reverse(run)) {
    before.live.UndoAccesses(instruction.effects);
    for (const unsigned number : instruction.effects.vector_writes) written.set(number);
  }
  std::vector<uint16_t> masked;
  for (unsigned number = 0; number < builder.geometry.vector_registers; ++number) {
    if (written[number] && after.inactive[number]) masked.push_back(number);
  }
  const Effects none = {.has_all_lanes = run.front().effects.has_all_lanes};
  state.BeginInstruction(none, before);
  state.HandOver(none);  // It stores every live vector register, and forgets them all.
  std::map<unsigned, Value> scalars;
  for (unsigned i = 0; i < builder.geometry.wave_size / 32; ++i) {
    scalars[kExecRegister + i] = Value::U32(UINT32_MAX);
  }
  for (const RegionGraph::Instruction& instruction : run) {
    for (const unsigned number : instruction.effects.scalar_reads) {
      if (!scalars.contains(number)) scalars[number] = state.ReadScalar(Value::U32(number), 0);
    }
  }
  const Value exec = state.ReadMask(kExecRegister);
  llvm::Value* rows = masked.empty() ? nullptr : builder.ConstantCopy(llvm::ArrayRef(masked));
  const auto call = [&](size_t service) {
    if (rows != nullptr) UnlessFull(builder, state, service, exec, rows, masked.size());
  };
  call(offsetof(Services, save_rows));
  EmitLoop(builder, state.wave(), std::move(scalars), run, after.active | after.inactive);
  call(offsetof(Services, restore_inactive_lanes));
}

}  // namespace wavejit::jit
