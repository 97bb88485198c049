#include "jit/x86/memory.h"

#include <algorithm>

#include "jit/x86/probed_access.h"
#include "jit/x86/scattered_access.h"
#include "lib/machine/services.h"

namespace wavejit::jit::x86 {
namespace {

// Wider data moves faster by whole lanes.
bool Scatters(unsigned bytes) { return bytes <= 4; }

}  // namespace

HostSpan MemoryLowering::Span() {
  return where_.space == Space::kLds ? SpanOfLds(builder_, state_)
                                     : SpanOfSite(builder_, SiteAt(builder_, state_, where_.site));
}

HostSpan MemoryLowering::SpanForEveryLane() {
  HostSpan span = Span();
  if (span.is_lds()) return span;
  const Value full = builder_.Apply(Op::kEqual, where_.lanes, UINT64_MAX);
  if (!full.Is(1)) span.size = ir_.CreateSelect(builder_.Scalar(full), span.size, span.backed_size);
  return span;
}

llvm::Value* MemoryLowering::DataRow(unsigned dword) {
  return builder_.At(builder_.StackBytes("transfer", sizeof(Transfer)),
                     offsetof(Transfer, data) + dword * sizeof(Transfer::Row));
}

void MemoryLowering::FaultUnless(llvm::Value* fine) {
  LeaveIf(builder_, ir_.CreateNot(fine), fault_);
}

void MemoryLowering::Move(Access access) {
  llvm::Value* transfer = builder_.StackBytes("transfer", sizeof(Transfer));
  const std::vector<Value> address = builder_.Dwords(where_.address);
  builder_.StoreRow(address[0], builder_.At(transfer, offsetof(Transfer, low)));
  if (address.size() == 2)
    builder_.StoreRow(address[1], builder_.At(transfer, offsetof(Transfer, high)));

  const size_t size_index = std::ranges::find(kAccessSizes, bytes_) - kAccessSizes.begin();
  const size_t index =
      (static_cast<size_t>(access) * 4 + static_cast<size_t>(where_.space)) * kAccessSizes.size() +
      size_index;
  llvm::Type* pointer = ir_.getPtrTy();
  llvm::Type* i64 = ir_.getInt64Ty();
  FaultUnless(ir_.CreateCall(
      llvm::FunctionType::get(ir_.getInt1Ty(), {pointer, pointer, i64, i64, pointer}, false),
      state_.Service(offsetof(Services, move) + index * sizeof(Services::Move)),
      {state_.wave, transfer, ir_.CreateZExt(builder_.Scalar(where_.lanes), i64),
       ir_.CreateZExt(builder_.Scalar(where_.offset), i64),
       SiteAt(builder_, state_, where_.site)}));
}

std::vector<Value> MemoryLowering::LoadByService() {
  Move(Access::kLoad);
  std::vector<Value> dwords;
  for (unsigned i = 0; i * 4 < bytes_; ++i) dwords.push_back(builder_.LoadRow(DataRow(i)));
  return dwords;
}

void MemoryLowering::StoreByService(llvm::ArrayRef<Value> dwords) {
  for (unsigned i = 0; i < dwords.size(); ++i) builder_.StoreRow(dwords[i], DataRow(i));
  Move(Access::kStore);
}

void MemoryLowering::OfferProbes(Choice& choice) {
  ProbedAccess probed(builder_, SpanForEveryLane(), where_.address, where_.offset, bytes_);
  choice.If(builder_.Uniform(pcode::kBool, probed.IsConsecutive()),
            [&] { return Value::Array(probed.LoadConsecutive()); });
  choice.If(
      builder_.Uniform(pcode::kBool, probed.IsUniform()),
      [&] { return Value::Array(probed.LoadUniform()); }, /*likely=*/!Scatters(bytes_));
  // A tile's lanes often skip or swap elements. In global memory the gaps may not be readable.
  if (where_.space != Space::kLds || !Scatters(bytes_)) return;
  choice.If(builder_.Uniform(pcode::kBool, probed.IsInWindow()),
            [&] { return Value::Array({probed.LoadFromWindow(where_.address)}); });
}

std::vector<Value> MemoryLowering::Load(bool varies) {
  if (method_ == ir::Transfer::kService)
    return varies ? LoadByService() : OfLastLane(LoadByService());
  if (where_.space == Space::kScratch) return LoadFromScratch();
  if (!varies) return LoadFromOneAddress();
  Choice choice(builder_);
  if (method_ == ir::Transfer::kProbe && ProbedAccess::Suits(bytes_)) OfferProbes(choice);
  if (method_ == ir::Transfer::kGather)
    OfferLoneLane(choice, [&](llvm::Value* host) { return Value::Array(LoadDwords(host)); });
  if (Scatters(bytes_)) {
    ScatteredAccess access(builder_, SpanForEveryLane(), where_.address, where_.offset,
                           where_.lanes, bytes_);
    access.FetchAhead();
    choice.If(access.IsInBounds(), [&] { return Value::Array({access.Load()}); }, /*likely=*/true);
  }
  return *choice.Otherwise(Value::Array(LoadByService())).elements;
}

void MemoryLowering::StoreIfConsecutive(llvm::ArrayRef<Value> dwords,
                                        llvm::function_ref<void()> otherwise) {
  const HostSpan span = Span();
  ProbedAccess probed(builder_, span, where_.address, where_.offset, bytes_);
  const Value full = builder_.Apply(Op::kEqual, where_.lanes, UINT64_MAX);
  const Value consecutive = builder_.Uniform(pcode::kBool, probed.IsConsecutive());
  const bool masks = bytes_ == 4;
  Branch if_plain(builder_, masks ? consecutive : builder_.Apply(Op::kAnd, consecutive, full),
                  /*likely=*/true);
  if (!masks || span.is_lds() || builder_.HasMaskRegisters()) {
    probed.StoreConsecutive(dwords, masks ? builder_.LaneBit(where_.lanes) : Value::Bool(true));
  } else {  // A masked store is slow without mask registers.
    Branch if_full(builder_, full, /*likely=*/true);
    probed.StoreConsecutive(dwords, Value::Bool(true));
    if_full.Otherwise();
    probed.StoreConsecutive(dwords, builder_.LaneBit(where_.lanes));
    if_full.Join();
  }
  if_plain.Otherwise();
  otherwise();
  if_plain.Join();
}

void MemoryLowering::Scatter(llvm::ArrayRef<Value> dwords) {
  Choice choice(builder_);
  if (method_ == ir::Transfer::kGather) {
    OfferLoneLane(choice, [&](llvm::Value* host) {
      StoreDwords(dwords, host);
      return Value();
    });
  }
  if ((bytes_ == 4 || bytes_ == 8) && builder_.HasMaskRegisters()) {
    ScatteredAccess access(builder_, Span(), where_.address, where_.offset, where_.lanes, bytes_);
    const auto store = [&] {
      access.Store(dwords);
      return Value();
    };
    choice.If(access.IsInBounds(), store, /*likely=*/true);
  }
  StoreByService(dwords);
  choice.Otherwise({});
}

void MemoryLowering::Store(llvm::ArrayRef<Value> dwords) {
  if (method_ == ir::Transfer::kService) {
    StoreByService(dwords);
  } else if (where_.space == Space::kScratch) {
    StoreToScratch(dwords);
  } else if (where_.address.kind != Value::kVarying) {
    StoreToOneAddress(dwords);
  } else if (method_ == ir::Transfer::kProbe && ProbedAccess::Suits(bytes_)) {
    StoreIfConsecutive(dwords, [&] { Scatter(dwords); });
  } else {
    Scatter(dwords);
  }
}

void MemoryLowering::FindAtomicPointers() {
  if (where_.space != Space::kLds || where_.address.kind != Value::kVarying) {
    Move(Access::kAtomic);
    return;
  }
  ScatteredAccess access(builder_, Span(), where_.address, where_.offset, where_.lanes, bytes_);
  Branch if_inside(builder_, builder_.Apply(Op::kAnd, access.IsInBounds(), access.IsAligned()),
                   /*likely=*/true);
  access.StorePointers(DataRow(0));
  if_inside.Otherwise();
  Move(Access::kAtomic);
  if_inside.Join();
}

Value MemoryLowering::Atomic(const Value& x, const Value& y, Update update) {
  const Type bits = x.type;
  FindAtomicPointers();

  // Rows 0 and 1 hold x, 2 and 3 hold y, and 4 and 5 get the old values.
  llvm::Value* rows = builder_.StackBytes("atomic", 6 * sizeof(Transfer::Row));
  const auto row = [&](unsigned i) { return builder_.At(rows, i * sizeof(Transfer::Row)); };
  const std::array operands = {builder_.Dwords(x), builder_.Dwords(y)};
  for (unsigned k = 0; k < 2; ++k) {
    for (unsigned i = 0; i < operands[k].size(); ++i) {
      if (operands[k][i].kind == Value::kVarying) builder_.StoreRow(operands[k][i], row(2 * k + i));
    }
  }
  ForEachLane(builder_, where_.lanes, [&](llvm::Value* lane) {
    llvm::BasicBlock* attempt = builder_.NewBlock("attempt");
    llvm::BasicBlock* stored = builder_.NewBlock("stored");
    const auto cell = [&](unsigned i) { return ir_.CreateGEP(ir_.getInt32Ty(), row(i), lane); };
    const auto lane_operand = [&](unsigned k, Type type) {
      std::vector<Value> dwords = operands[k];
      for (unsigned i = 0; i < dwords.size(); ++i) {
        if (dwords[i].kind != Value::kVarying) continue;
        dwords[i] =
            builder_.Uniform(pcode::kU32, ir_.CreateLoad(ir_.getInt32Ty(), cell(2 * k + i)));
      }
      return builder_.FromDwords(type, dwords);
    };
    const Value lane_x = lane_operand(0, x.type);
    const Value lane_y = lane_operand(1, y.type);
    llvm::Value* host =
        ir_.CreateLoad(ir_.getPtrTy(), ir_.CreateGEP(ir_.getPtrTy(), DataRow(0), lane));
    ir_.CreateBr(attempt);

    // One host thread runs a whole workgroup, so LDS needs no host atomics.
    ir_.SetInsertPoint(attempt);
    const bool shared = where_.space <= Space::kFlat;
    llvm::LoadInst* seen = ir_.CreateLoad(builder_.ContainerOf(bits), host);
    const Value old = builder_.Uniform(bits, seen);
    llvm::Value* updated = builder_.Scalar(update(old, lane_x, lane_y));
    if (shared) {
      constexpr auto kOrder = llvm::AtomicOrdering::SequentiallyConsistent;
      seen->setAtomic(llvm::AtomicOrdering::Monotonic);
      // The locked instruction is most of the cost, and a failed comparison or a maximum seldom
      // needs it.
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
    const std::vector<Value> olds = builder_.Dwords(old);
    for (unsigned i = 0; i < olds.size(); ++i)
      ir_.CreateStore(builder_.Scalar(olds[i]), cell(4 + i));
  });
  std::vector<Value> olds(operands[0].size());
  for (unsigned i = 0; i < olds.size(); ++i) olds[i] = builder_.LoadRow(row(4 + i));
  return builder_.FromDwords(x.type, olds);
}

}  // namespace wavejit::jit::x86
