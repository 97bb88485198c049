#include "jit/lower/memory.h"

#include <algorithm>

#include "jit/lower/direct_access.h"
#include "jit/lower/read_ahead.h"
#include "jit/lower/scattered_access.h"
#include "jit/lower/wave_loop.h"
#include "lib/machine/services.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {
namespace {

// Wider data moves faster by whole lanes.
bool Scatters(unsigned bytes) { return bytes <= 4; }

}  // namespace

void MemoryLowering::NoteWrite(Space space, bool swaps) {
  state_.NoteStore(swaps);
  if (space > Space::kFlat) return;
  state_.NoteGlobalChange();
  if (builder_.loop != nullptr) builder_.loop->NoteWrite();
}

llvm::Value* MemoryLowering::SiteOf(Access access) {
  const Value number = state_.SiteNumber(pc_);
  const Value index = builder_.Apply(
      Op::kAdd, builder_.Apply(Op::kAnd, number, kSitesPerDirection - 1), SiteIndex(0, access));
  return SiteAt(builder_, state_, index);
}

HostSpan MemoryLowering::SpanOf(Space space, Access access) {
  // A site may be aimed elsewhere during the loop, but its mapping lasts.
  std::optional<WaveLoop::InPrologue> in_prologue;
  if (builder_.loop != nullptr) in_prologue.emplace(*builder_.loop);
  return space == Space::kLds ? SpanOfLds(builder_, state_) : SpanOfSite(builder_, SiteOf(access));
}

llvm::Value* MemoryLowering::DataRow(unsigned dword) {
  return builder_.At(builder_.StackBytes("transfer", sizeof(Transfer)),
                     offsetof(Transfer, data) + dword * sizeof(Transfer::Row));
}

void MemoryLowering::FaultUnless(llvm::Value* fine) {
  llvm::BasicBlock* bad = builder_.NewBlock("bad_access");
  llvm::BasicBlock* good = builder_.NewBlock("accessed");
  builder_.BranchUnlikely(ir_.CreateNot(fine), bad, good);
  ir_.SetInsertPoint(bad);
  state_.Leave(Stop::kMemoryFault, state_.Locate(pc_), count_);
  ir_.SetInsertPoint(good);
}

void MemoryLowering::Move(const LaneAddresses& where, Access access, unsigned bytes) {
  llvm::Value* transfer = builder_.StackBytes("transfer", sizeof(Transfer));
  const std::vector<Value> address = builder_.Dwords(where.address);
  builder_.StoreRow(address[0], builder_.At(transfer, offsetof(Transfer, low)));
  if (address.size() == 2) {
    builder_.StoreRow(address[1], builder_.At(transfer, offsetof(Transfer, high)));
  }
  const size_t size_index = std::ranges::find(kAccessSizes, bytes) - kAccessSizes.begin();
  const size_t index =
      (static_cast<size_t>(access) * 4 + static_cast<size_t>(where.space)) * kAccessSizes.size() +
      size_index;
  llvm::Type* pointer = ir_.getPtrTy();
  llvm::Type* i64 = ir_.getInt64Ty();
  FaultUnless(ir_.CreateCall(
      llvm::FunctionType::get(ir_.getInt1Ty(), {pointer, pointer, i64, i64, pointer}, false),
      state_.Service(offsetof(Services, move) + index * sizeof(Services::Move)),
      {state_.wave(), transfer, ir_.CreateZExt(builder_.Scalar(where.lanes), i64),
       ir_.CreateZExt(builder_.Scalar(where.offset), i64), SiteOf(access)}));
}

std::vector<Value> MemoryLowering::LoadByService(const LaneAddresses& where, unsigned bytes) {
  Move(where, Access::kLoad, bytes);
  std::vector<Value> dwords;
  for (unsigned i = 0; i * 4 < bytes; ++i) dwords.push_back(builder_.LoadRow(DataRow(i)));
  return dwords;
}

void MemoryLowering::StoreByService(const LaneAddresses& where, llvm::ArrayRef<Value> dwords,
                                    unsigned bytes) {
  for (unsigned i = 0; i < dwords.size(); ++i) builder_.StoreRow(dwords[i], DataRow(i));
  Move(where, Access::kStore, bytes);
}

HostSpan MemoryLowering::SpanForEveryLane(const LaneAddresses& where) {
  HostSpan span = SpanOf(where.space, Access::kLoad);
  if (!span.is_lds()) {
    // This lets a shortcut hoist what follows from the size.
    if (builder_.loop != nullptr && !where.lanes.IsAllOnes()) return span.Backed();
    const Value full = builder_.Apply(Op::kEqual, where.lanes, UINT64_MAX);
    span.size = ir_.CreateSelect(builder_.Scalar(full), span.size, span.backed_size);
  }
  return span;
}

void MemoryLowering::OfferDirect(Choice& choice, const LaneAddresses& where, unsigned bytes) {
  if (!DirectAccess::Suits(bytes)) return;
  DirectAccess direct(builder_, state_, SpanForEveryLane(where), where.address, where.offset,
                      bytes);
  choice.If(builder_.Uniform(pcode::kBool, direct.IsConsecutive()),
            [&] { return Value::Array(direct.LoadConsecutive()); });
  choice.If(
      builder_.Uniform(pcode::kBool, direct.IsUniform()),
      [&] { return Value::Array(direct.LoadUniform()); },
      /*likely=*/!Scatters(bytes));
  // A tile's lanes often skip or swap elements. In global memory the gaps may not be readable.
  if (where.space != Space::kLds || !Scatters(bytes)) return;
  choice.If(builder_.Uniform(pcode::kBool, direct.IsInWindow()),
            [&] { return Value::Array({direct.LoadFromWindow(where.address)}); });
}

void MemoryLowering::OfferReadAhead(Choice& choice, ReadAheadBuffers& buffers,
                                    const LaneAddresses& where, unsigned bytes) {
  ReadAheadLoad ahead(buffers, where, bytes, SiteOf(Access::kLoad),
                      state_.Service(offsetof(Services, read_ahead)));
  // A shape is kept for later accesses only if it is measured before any branch.
  LaneAddresses unkept = where;
  if (ahead.is_shared() && DirectAccess::Suits(bytes)) {
    const DirectAccess measured(builder_, state_, SpanForEveryLane(where), where.address,
                                where.offset, bytes);
  } else {
    unkept.address.bits = 0;
  }
  ahead.Offer(choice, [&] { OfferDirect(choice, unkept, bytes); });
}

std::vector<Value> MemoryLowering::LoadByShape(const LaneAddresses& where, unsigned bytes) {
  if (where.address.kind != Value::kVarying) return LoadFromOneAddress(where, bytes);
  if (builder_.loop != nullptr) builder_.loop->scatters = true;
  const llvm::SaveAndRestore<Progressions*> plainly(builder_.progressions, nullptr);
  Choice choice(builder_);
  ReadAheadBuffers* buffers = state_.read_ahead();
  const bool reads_ahead = buffers != nullptr && where.space == Space::kGlobal;
  if (reads_ahead) {
    OfferReadAhead(choice, *buffers, where, bytes);
  } else if (builder_.loop != nullptr && Scatters(bytes) && where.space != Space::kLds) {
    // In a shortcut, most addresses that are not progressions have come from memory.
    Branch if_regular(builder_, DirectAccess::MaySuit(builder_, where.address, bytes));
    LaneAddresses unkept = where;
    unkept.address.bits = 0;
    OfferDirect(choice, unkept, bytes);
    if_regular.Otherwise();
    if_regular.Join();
  } else {
    OfferDirect(choice, where, bytes);
  }
  if (Scatters(bytes)) {
    ScatteredAccess access(builder_, SpanForEveryLane(where), where.address, where.offset,
                           where.lanes, bytes);
    if (!reads_ahead && builder_.loop == nullptr) access.FetchAhead();
    choice.If(access.IsInBounds(), [&] { return Value::Array({access.Load()}); }, /*likely=*/true);
  }
  return *choice.Otherwise(Value::Array(LoadByService(where, bytes))).elements;
}

void MemoryLowering::StoreIfFull(const LaneAddresses& where, uint64_t full,
                                 llvm::function_ref<void(const Value&)> store,
                                 llvm::function_ref<void()> otherwise) {
  Branch if_full(builder_, builder_.Apply(Op::kEqual, where.lanes, full), /*likely=*/true);
  store(Value::Bool(true));
  if_full.Otherwise();
  otherwise();
  if_full.Join();
}

void MemoryLowering::StoreByShape(const LaneAddresses& where, llvm::ArrayRef<Value> dwords,
                                  unsigned bytes) {
  if (where.address.kind != Value::kVarying) {
    StoreToOneAddress(where, dwords, bytes);
    return;
  }
  if (builder_.loop != nullptr) builder_.loop->scatters = true;
  const HostSpan span = SpanOf(where.space, Access::kStore);
  if (!DirectAccess::Suits(bytes)) {
    StoreByService(where, dwords, bytes);
    return;
  }
  const llvm::SaveAndRestore<Progressions*> plainly(builder_.progressions, nullptr);
  DirectAccess direct(builder_, state_, span, where.address, where.offset, bytes);
  const bool masks = bytes == 4;
  Value plain = builder_.Uniform(pcode::kBool, direct.IsConsecutive());
  if (!masks)
    plain = builder_.Apply(Op::kAnd, plain, builder_.Apply(Op::kEqual, where.lanes, UINT64_MAX));
  Branch if_plain(builder_, plain, /*likely=*/true);
  const auto store = [&](const Value& active) { direct.StoreConsecutive(dwords, active); };
  if (!masks) {
    store(Value::Bool(true));
  } else if (span.is_lds() || builder_.HasMaskRegisters()) {
    store(builder_.LaneBit(where.lanes));
  } else {
    StoreIfFull(where, UINT64_MAX, store, [&] { store(builder_.LaneBit(where.lanes)); });
  }
  if_plain.Otherwise();
  if ((bytes == 4 || bytes == 8) && builder_.HasMaskRegisters()) {
    ScatteredAccess access(builder_, span, where.address, where.offset, where.lanes, bytes);
    Branch if_inside(builder_, access.IsInBounds(), /*likely=*/true);
    access.Store(dwords);
    if_inside.Otherwise();
    StoreByService(where, dwords, bytes);
    if_inside.Join();
  } else {
    StoreByService(where, dwords, bytes);
  }
  if_plain.Join();
}

Value MemoryLowering::Load(const LaneAddresses& where, Type type) {
  const unsigned bytes = type.width() / 8;
  if (where.space == Space::kScratch)
    return builder_.FromDwords(type, LoadFromScratch(where, bytes));
  if (builder_.loop != nullptr) builder_.loop->NoteAcquire();
  if (llvm::Value* host = state_.ReachAlone(where, Access::kLoad, bytes))
    return LoadOne(host, type);
  return builder_.progressions != nullptr ? LoadInShortcut(where, type)
                                          : builder_.FromDwords(type, LoadByShape(where, bytes));
}

void MemoryLowering::Store(const LaneAddresses& where, const Value& value) {
  const unsigned bytes = value.type.width() / 8;
  const std::vector<Value> dwords = builder_.Dwords(value);
  NoteWrite(where.space);
  if (where.space == Space::kScratch) {
    StoreToScratch(where, dwords, bytes);
    return;
  }
  if (llvm::Value* host = state_.ReachAlone(where, Access::kStore, bytes)) {
    StoreOne(host, dwords, bytes);
    return;
  }
  if (builder_.progressions == nullptr) {
    StoreByShape(where, dwords, bytes);
  } else {
    StoreInShortcut(where, dwords, bytes);
  }
}

Value MemoryLowering::Atomic(const LaneAddresses& where, const Value& x, const Value& y,
                             Update update) {
  const Type bits = Type::Unsigned(x.type.width());
  NoteWrite(where.space, /*swaps=*/x != y);
  if (builder_.loop != nullptr) builder_.loop->NoteAcquire();
  Move(where, Access::kAtomic, bits.width() / 8);

  // Rows 0 and 1 hold x, 2 and 3 hold y, and 4 and 5 get the old values.
  llvm::Value* rows = builder_.StackBytes("atomic", 6 * sizeof(Transfer::Row));
  const auto row = [&](unsigned i) { return builder_.At(rows, i * sizeof(Transfer::Row)); };
  const std::array operands = {builder_.Dwords(x), builder_.Dwords(y)};
  for (unsigned k = 0; k < 2; ++k) {
    for (unsigned i = 0; i < operands[k].size(); ++i) {
      if (operands[k][i].kind == Value::kVarying) builder_.StoreRow(operands[k][i], row(2 * k + i));
    }
  }
  llvm::Value* lanes = builder_.Scalar(where.lanes);
  llvm::BasicBlock* before = ir_.GetInsertBlock();
  llvm::BasicBlock* next_lane = builder_.NewBlock("next_lane");
  llvm::BasicBlock* attempt = builder_.NewBlock("attempt");
  llvm::BasicBlock* stored = builder_.NewBlock("stored");
  llvm::BasicBlock* done = builder_.NewBlock("atomics_done");
  ir_.CreateCondBr(ir_.CreateIsNull(lanes), done, next_lane);

  ir_.SetInsertPoint(next_lane);
  llvm::PHINode* left = ir_.CreatePHI(lanes->getType(), 2);
  left->addIncoming(lanes, before);
  llvm::Value* lane = ir_.CreateZExt(
      ir_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, ir_.getTrue()), ir_.getInt64Ty());
  const auto cell = [&](unsigned i) { return ir_.CreateGEP(ir_.getInt32Ty(), row(i), lane); };
  const auto lane_operand = [&](unsigned k, Type type) {
    std::vector<Value> dwords = operands[k];
    for (unsigned i = 0; i < dwords.size(); ++i) {
      if (dwords[i].kind != Value::kVarying) continue;
      dwords[i] = builder_.Uniform(pcode::kU32, ir_.CreateLoad(ir_.getInt32Ty(), cell(2 * k + i)));
    }
    return builder_.FromDwords(type, std::move(dwords));
  };
  const Value lane_x = lane_operand(0, x.type);
  const Value lane_y = lane_operand(1, y.type);
  llvm::Value* host =
      ir_.CreateLoad(ir_.getPtrTy(), ir_.CreateGEP(ir_.getPtrTy(), DataRow(0), lane));
  ir_.CreateBr(attempt);

  // One host thread runs a whole workgroup, so LDS needs no host atomics.
  ir_.SetInsertPoint(attempt);
  const bool shared = where.space <= Space::kFlat;
  llvm::LoadInst* seen = ir_.CreateLoad(builder_.ContainerOf(bits), host);
  const Value old = builder_.Uniform(bits, seen);
  llvm::Value* updated = builder_.Scalar(
      builder_.Reinterpret(update(builder_.Reinterpret(old, x.type), lane_x, lane_y), bits));
  if (shared) {
    constexpr auto kOrder = llvm::AtomicOrdering::SequentiallyConsistent;
    seen->setAtomic(llvm::AtomicOrdering::Monotonic);
    // The locked instruction is most of the cost, and a failed comparison or a maximum seldom needs
    // it.
    llvm::BasicBlock* changes = builder_.NewBlock("changes");
    ir_.CreateCondBr(ir_.CreateICmpEQ(seen, updated), stored, changes);
    ir_.SetInsertPoint(changes);
    llvm::Value* swap = ir_.CreateAtomicCmpXchg(host, seen, updated, {}, kOrder, kOrder);
    ir_.CreateCondBr(ir_.CreateExtractValue(swap, 1), stored, attempt);
  } else {
    ir_.CreateStore(updated, host);
    ir_.CreateBr(stored);
  }

  ir_.SetInsertPoint(stored);
  std::vector<Value> olds = builder_.Dwords(old);
  for (unsigned i = 0; i < olds.size(); ++i) ir_.CreateStore(builder_.Scalar(olds[i]), cell(4 + i));
  llvm::Value* rest =
      ir_.CreateAnd(left, ir_.CreateSub(left, llvm::ConstantInt::get(left->getType(), 1)));
  left->addIncoming(rest, stored);
  ir_.CreateCondBr(ir_.CreateIsNull(rest), done, next_lane);

  ir_.SetInsertPoint(done);
  for (unsigned i = 0; i < olds.size(); ++i) olds[i] = builder_.LoadRow(row(4 + i));
  return builder_.FromDwords(x.type, std::move(olds));
}

Value MemoryLowering::Clock() {
  return builder_.Uniform(pcode::kU64,
                          ir_.CreateCall(llvm::FunctionType::get(ir_.getInt64Ty(), false),
                                         state_.Service(offsetof(Services, clock))));
}

}  // namespace wavejit::jit
