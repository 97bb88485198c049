#include "jit/lower/strided_access.h"

#include <bit>

#include "jit/lower/branch.h"
#include "jit/lower/lane_layout.h"
#include "jit/lower/windows.h"
#include "llvm/Analysis/VectorUtils.h"

namespace wavejit::jit {
namespace {

constexpr uint64_t kLineBytes = 64;
constexpr uint64_t kWidestAccess = 16;

bool IsOneRun(const Value::Parts& starts) { return starts.size() == 1 && starts[0] != nullptr; }

llvm::Value* LoadOrZero(llvm::IRBuilder<>& ir, llvm::Type* type, llvm::Value* address) {
  if (address == nullptr) return llvm::Constant::getNullValue(type);
  return ir.CreateAlignedLoad(type, address, llvm::Align());
}

}  // namespace

StridedAccess::StridedAccess(Builder& builder, RegularAddresses addresses, unsigned bytes)
    : builder_(builder),
      ir_(builder.ir),
      addresses_(std::move(addresses)),
      lanes_(builder.geometry.chunk_lanes),
      bytes_(bytes) {
  const Value& step = addresses_.step;
  builder.loop->scatters |= step.kind != Value::kKnown || StrideOf(step) > kWidestAccess;
  if (step.kind == Value::kKnown) {
    stride_ = StrideOf(step);
  } else {
    const WaveLoop::InPrologue in_prologue(*builder.loop);
    late_step_ = builder.Scalar(builder.Resize(step, pcode::kI64));
  }
}

std::optional<StridedAccess> StridedAccess::Try(Builder& builder, const HostSpan& span,
                                                const Value& address, const Value& added,
                                                unsigned bytes, bool stores) {
  const auto margin = [&](const Value& step) {
    const bool overlaps = step.kind == Value::kKnown && StrideOf(step) < bytes;
    return stores && overlaps ? std::nullopt : std::optional<uint64_t>(0);
  };
  auto addresses = RegularAddresses::Find(builder, span, address, added, bytes, margin);
  if (!addresses) return std::nullopt;
  return StridedAccess(builder, *std::move(addresses), bytes);
}

bool StridedAccess::CanMask() const {
  if (IsPacked()) return builder_.HasMaskRegisters() || bytes_ == 4;
  return CanStoreWindow(builder_, stride_, bytes_) && builder_.loop->shape().run == lanes_;
}

unsigned StridedAccess::FieldsToMerge() const {
  if (addresses_.in_lds || bytes_ > 4 || stride_ == 0) return 1;
  if (stride_ <= kWidestAccess) return stride_ % bytes_ == 0 ? stride_ / bytes_ : 1;
  return bytes_ == 4 ? kWidestAccess / 4 : 1;
}

bool StridedAccess::SeemsToFollow(const StridedAccess& other, uint64_t distance) const {
  return bytes_ == other.bytes_ && addresses_.DistanceFrom(other.addresses_) == distance;
}

StridedAccess StridedAccess::Widened(unsigned bytes) const {
  StridedAccess wide = *this;
  wide.bytes_ = bytes;
  return wide;
}

Value StridedAccess::HostAddress() const {
  return builder_.Uniform(pcode::kI64, ir_.CreatePtrToInt(addresses_.first, ir_.getInt64Ty()));
}

Value StridedAccess::IsOnGrid() const {
  Value rests = builder_.Zero(pcode::kI64);
  for (const Value& factor : addresses_.low.factors) {
    const Value rest =
        builder_.Apply(Op::kRemainder, builder_.Resize(factor, pcode::kI64), stride_);
    rests = builder_.Apply(Op::kOr, rests, rest);
  }
  return builder_.Apply(Op::kEqual, rests, 0);
}

void StridedAccess::AssumeFollows(const StridedAccess& other, uint64_t distance) const {
  const WaveLoop::InPrologue in_prologue(*builder_.loop);
  builder_.loop->Assume(builder_.Apply(
      Op::kEqual, builder_.Apply(Op::kSubtract, HostAddress(), other.HostAddress()), distance));
}

void StridedAccess::AssumeOnGrid() const {
  const WaveLoop::InPrologue in_prologue(*builder_.loop);
  builder_.loop->Assume(IsOnGrid());
}

void StridedAccess::AssumeApart(const StridedAccess& other) const {
  Builder& b = builder_;
  ProgressionRules rules(b, *b.loop);
  const Value distance = b.Apply(Op::kSubtract, HostAddress(), other.HostAddress());
  const auto precedes = [&](const StridedAccess& low, const StridedAccess& high, const Value& gap) {
    const Value needed = b.Apply(Op::kAdd, rules.SpreadOf(low.addresses_.low).above,
                                 rules.SpreadOf(high.addresses_.low).below);
    return b.Apply(Op::kLessOrEqual, b.Apply(Op::kAdd, needed, low.bytes_), gap);
  };
  Value apart =
      b.Apply(Op::kOr, precedes(other, *this, distance),
              precedes(*this, other, b.Apply(Op::kSubtract, b.Zero(pcode::kI64), distance)));
  if (stride_ == other.stride_ && stride_ >= bytes_ + other.bytes_) {
    // They may be different fields of the same structures.
    const Value rest = b.Apply(Op::kRemainder, distance, stride_);
    const Value field = b.Apply(Op::kRemainder, b.Apply(Op::kAdd, rest, stride_), stride_);
    const Value differs = b.Apply(Op::kAnd, b.Not(b.Apply(Op::kLess, field, other.bytes_)),
                                  b.Apply(Op::kLessOrEqual, field, stride_ - bytes_));
    apart = b.Apply(Op::kOr, apart,
                    b.Apply(Op::kAnd, differs, b.Apply(Op::kAnd, IsOnGrid(), other.IsOnGrid())));
  }
  b.loop->Assume(apart);
}

Value::Parts StridedAccess::Starts(unsigned chunk) {
  const unsigned run = builder_.loop->shape().run;
  const unsigned items = builder_.loop->shape().lanes;
  Value::Parts starts;
  for (unsigned lane = chunk * lanes_; lane < std::min(items, (chunk + 1) * lanes_); lane += run) {
    starts.push_back(addresses_.Of(builder_, [&](unsigned row) {
      return builder_.Resize(builder_.loop->Id(row, lane + (addresses_.descends() ? run - 1 : 0)),
                             pcode::kI64);
    }));
    // Narrow lanes share a cache line with those of other chunks, unless the rows are short.
    if (addresses_.prefetches && (run < lanes_ || lane * stride_ % kLineBytes < run * stride_)) {
      Prefetch(ir_, starts.back(), addresses_.descends() ? -kPrefetchDistance : kPrefetchDistance,
               stride_ * run);
    }
  }
  starts.resize(lanes_ / run, nullptr);
  if (addresses_.descends()) std::ranges::reverse(starts);
  return starts;
}

Value::Parts StridedAccess::EachLane(const Value::Parts& starts) {
  llvm::Value* step = late_step_ != nullptr ? late_step_ : ir_.getInt64(stride_);
  Value::Parts addresses;
  for (llvm::Value* start : starts) {
    // Otherwise LLVM's strength reduction may give each lane a multiplication.
    addresses.push_back(start != nullptr && late_step_ != nullptr ? ir_.CreateFreeze(start)
                                                                  : start);
    while (addresses.size() % builder_.loop->shape().run != 0) {
      addresses.push_back(start == nullptr ? nullptr : ir_.CreatePtrAdd(addresses.back(), step));
    }
  }
  return addresses;
}

llvm::Value* StridedAccess::LoadPacked(const Value::Parts& starts) {
  llvm::FixedVectorType* all = MemoryType(builder_, bytes_);
  llvm::Type* type =
      llvm::FixedVectorType::get(all->getElementType(), all->getNumElements() / starts.size());
  Value::Parts runs;
  for (llvm::Value* start : starts) runs.push_back(LoadOrZero(ir_, type, start));
  return runs.size() == 1 ? runs.front() : llvm::concatenateVectors(ir_, runs);
}

// Gives the lanes one after another, each padded to a power of two.
llvm::Value* StridedAccess::LoadEachLane(const Value::Parts& starts) {
  const unsigned dwords = (bytes_ + 3) / 4;
  llvm::Type* type = llvm::FixedVectorType::get(ir_.getIntNTy(8 * bytes_ / dwords), dwords);
  const auto padded = llvm::createSequentialMask(0, dwords, std::bit_ceil(dwords) - dwords);
  llvm::SmallVector<llvm::Value*, 16> lanes;
  for (llvm::Value* address : EachLane(starts)) {
    lanes.push_back(ir_.CreateShuffleVector(LoadOrZero(ir_, type, address), padded));
  }
  return llvm::concatenateVectors(ir_, lanes);
}

Value::Parts StridedAccess::LoadRows(const Value::Parts& starts) {
  if (IsPacked()) return DealToRows(builder_, LoadPacked(starts));
  if (late_step_ == nullptr && IsOneRun(starts) && CanLoadWindow(stride_, bytes_)) {
    return LoadWindow(builder_, starts.front(), stride_, bytes_);
  }
  return DealToRows(builder_, LoadEachLane(starts));
}

Value StridedAccess::TurnsOutPacked() const {
  return builder_.Uniform(pcode::kBool, ir_.CreateICmpEQ(late_step_, ir_.getInt64(bytes_)));
}

StridedAccess StridedAccess::Packed() const {
  StridedAccess packed = *this;
  packed.late_step_ = nullptr;
  packed.stride_ = bytes_;
  return packed;
}

std::vector<Value> StridedAccess::Load() {
  if (late_step_ == nullptr) return LoadChunks();
  Choice choice(builder_);
  choice.If(TurnsOutPacked(), [&] { return Value::Array(Packed().LoadChunks()); });
  return *choice.Otherwise(Value::Array(LoadChunks())).elements;
}

std::vector<Value> StridedAccess::LoadChunks() {
  std::vector<Value> dwords((bytes_ + 3) / 4, {.type = pcode::kU32, .kind = Value::kVarying});
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    const Value::Parts rows = LoadRows(Starts(chunk));
    for (unsigned i = 0; i < dwords.size(); ++i)
      dwords[i].parts.push_back(addresses_.Reorder(ir_, rows[i]));
  }
  return dwords;
}

// Runs may overlap, and the later lane's bytes must stay.
llvm::SmallVector<unsigned, 16> StridedAccess::InLaneOrder(unsigned count) const {
  auto places = llvm::to_vector<16>(llvm::seq(count));
  if (addresses_.descends()) std::ranges::reverse(places);
  return places;
}

void StridedAccess::StorePacked(llvm::Value* memory, const Value::Parts& starts,
                                llvm::Value* bools) {
  if (const unsigned elements = MemoryType(builder_, bytes_)->getNumElements() / lanes_;
      bools != nullptr && elements > 1) {
    bools = ir_.CreateShuffleVector(bools, llvm::createReplicatedMask(elements, lanes_));
  }
  for (const unsigned run : InLaneOrder(starts.size())) {
    llvm::Value* start = starts[run];
    if (start == nullptr) continue;
    const auto part = [&](llvm::Value* all) {
      const unsigned length =
          llvm::cast<llvm::FixedVectorType>(all->getType())->getNumElements() / starts.size();
      return starts.size() == 1 ? all
                                : ir_.CreateShuffleVector(
                                      all, llvm::createSequentialMask(run * length, length, 0));
    };
    if (bools != nullptr) {
      builder_.StoreMasked(part(memory), start, part(bools));
    } else {
      ir_.CreateAlignedStore(part(memory), start, llvm::Align());
    }
  }
}

void StridedAccess::StoreEachLane(const Value::Parts& rows, const Value::Parts& starts) {
  const unsigned dwords = rows.size();
  llvm::Value* memory = CollectFromRows(builder_, rows, std::bit_ceil(bytes_));
  const Value::Parts addresses = EachLane(starts);
  for (const unsigned lane : InLaneOrder(lanes_)) {
    llvm::Value* address = addresses[lane];
    if (address == nullptr) continue;
    const auto own = llvm::createSequentialMask(lane * std::bit_ceil(dwords), dwords, 0);
    ir_.CreateAlignedStore(ir_.CreateShuffleVector(memory, own), address, llvm::Align());
  }
}

void StridedAccess::Store(llvm::ArrayRef<Value> dwords, const Value& active) {
  if (late_step_ == nullptr) {
    StoreChunks(dwords, active);
    return;
  }
  Branch if_packed(builder_, TurnsOutPacked());
  Packed().StoreChunks(dwords, active);
  if_packed.Otherwise();
  StoreChunks(dwords, active);
  if_packed.Join();
}

void StridedAccess::StoreChunks(llvm::ArrayRef<Value> dwords, const Value& active) {
  llvm::SmallVector<Value::Parts, 4> chunks;
  for (const Value& dword : dwords) chunks.push_back(builder_.Chunks(dword));
  const Value::Parts bools = builder_.Chunks(active);
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    const Value::Parts starts = Starts(chunk);
    Value::Parts rows;
    for (const Value::Parts& parts : chunks) rows.push_back(addresses_.Reorder(ir_, parts[chunk]));
    if (IsPacked()) {
      StorePacked(CollectFromRows(builder_, rows, bytes_), starts,
                  active.Is(1) ? nullptr : addresses_.Reorder(ir_, bools[chunk]));
    } else if (CanStoreWindow(builder_, stride_, bytes_) && IsOneRun(starts)) {
      StoreWindow(builder_, rows, starts.front(), stride_, bytes_,
                  addresses_.Reorder(ir_, bools[chunk]));
    } else {
      StoreEachLane(rows, starts);
    }
  }
}

}  // namespace wavejit::jit
