#include "jit/lower/read_ahead.h"

#include "jit/lower/host_span.h"
#include "lib/machine/services.h"

namespace wavejit::jit {
namespace {

using pcode::kU64;

// A copy costs about as much as this many gathers save.
constexpr unsigned kLoadsToRepay = 6;

// A buffer's state. A pause counts down to kReady.
constexpr int8_t kInUse = -1;
constexpr int8_t kUnused = 0;
constexpr int8_t kReady = 1;
constexpr int8_t kPauseAtStart = kReady + kLoadsToRepay - 2;
constexpr int8_t kPauseAfterMiss = 32;

Value NotHeld() { return Value::Known(kU64, UINT64_MAX); }

}  // namespace

ReadAheadBuffers::ReadAheadBuffers(Builder& builder)
    : builder_(builder), states_(builder.StackBytes("ahead_states", kCount)) {
  Forget();
}

void ReadAheadBuffers::Forget() {
  builder_.ir.CreateStore(builder_.ir.getIntN(8 * kCount, kUnused), states_);
}

ReadAheadLoad::ReadAheadLoad(ReadAheadBuffers& buffers, const LaneAddresses& where, unsigned bytes,
                             llvm::Value* site, llvm::Value* refill)
    : builder_(buffers.builder_),
      ir_(builder_.ir),
      where_(where),
      bytes_(bytes),
      site_(site),
      refill_(refill) {
  unsigned number = buffers.taken_;
  if (where.address.bits != 0) {
    const auto [entry, is_new] = buffers.by_origin_.try_emplace(where.address.bits, number);
    is_shared_ = !is_new;
    // Loads at constant distances from one address use one buffer.
    if (where.offset.kind == Value::kKnown) number = entry->second;
  }
  if (number == buffers.taken_) ++buffers.taken_;
  number %= ReadAheadBuffers::kCount;
  state_ = builder_.At(buffers.states_, number);
  buffer_ = builder_.StackBytes(("ahead" + std::to_string(number)).c_str(), sizeof(ReadAhead));
}

Value ReadAheadLoad::LoadMember(size_t offset) {
  return builder_.Uniform(kU64, ir_.CreateLoad(ir_.getInt64Ty(), Member(offset)));
}

Value ReadAheadLoad::LanesWalk() {
  llvm::Value* flag =
      ir_.CreateLoad(ir_.getInt8Ty(), builder_.At(site_, offsetof(Site, lanes_walk)));
  return builder_.Uniform(pcode::kBool, ir_.CreateIsNotNull(flag));
}

void ReadAheadLoad::SetLanesWalk(const Value& walk) {
  ir_.CreateStore(ir_.CreateZExt(builder_.Scalar(walk), ir_.getInt8Ty()),
                  builder_.At(site_, offsetof(Site, lanes_walk)));
}

void ReadAheadLoad::Remember() {
  const std::vector<Value> halves = builder_.Dwords(where_.address);
  builder_.StoreRow(halves[0], Member(offsetof(ReadAhead, low)));
  builder_.StoreRow(halves[1], Member(offsetof(ReadAhead, high)));
  ir_.CreateStore(builder_.Scalar(builder_.Resize(where_.offset, kU64)),
                  Member(offsetof(ReadAhead, offset)));
  ir_.CreateStore(builder_.Scalar(where_.mark.value_or(builder_.Zero(kU64))),
                  Member(offsetof(ReadAhead, mark)));
  ir_.CreateStore(ir_.getInt64(0), Member(offsetof(ReadAhead, lanes)));
  ir_.CreateStore(ir_.getInt8(kInUse), state_);
}

Value ReadAheadLoad::Step() {
  Builder& b = builder_;
  if (where_.mark)
    return b.Apply(Op::kSubtract, *where_.mark, LoadMember(offsetof(ReadAhead, mark)));
  const std::vector<Value> halves = b.Dwords(where_.address);
  const Value steps =
      b.Apply(Op::kSubtract, halves[0], b.LoadRow(Member(offsetof(ReadAhead, low))));
  // An inactive lane 0 mostly steps with the others, for its address is computed all the same.
  const Value step = b.Permute(steps, Value::U32(0));
  const Value strays =
      b.Apply(Op::kOr, b.Apply(Op::kXor, steps, step),
              b.Apply(Op::kXor, halves[1], b.LoadRow(Member(offsetof(ReadAhead, high)))));
  const Value strayed =
      b.Apply(Op::kAnd, b.LaneBit(where_.lanes), b.Not(b.Apply(Op::kEqual, strays, 0)));
  return b.Select(b.Apply(Op::kEqual, b.Ballot(strayed), 0), b.Resize(step, kU64), NotHeld());
}

Value ReadAheadLoad::Locate() {
  Builder& b = builder_;
  const Value step = Step();
  const Value place = b.Apply(Op::kAdd, step,
                              b.Apply(Op::kSubtract, b.Resize(where_.offset, kU64),
                                      LoadMember(offsetof(ReadAhead, offset))));
  // A large step that the offset takes back may have wrapped the low word.
  const Value distance = b.Apply(Op::kMax, place, step);
  const Value lanes = b.Resize(where_.lanes, kU64);
  const Value filled = LoadMember(offsetof(ReadAhead, lanes));
  const Value misfit = b.Apply(Op::kOr, b.Apply(Op::kAnd, lanes, b.Not(filled)),
                               b.Apply(Op::kAnd, place, std::min(bytes_, 4U) - 1));
  Choice choice(b);
  const Value is_inside = b.Apply(Op::kLessOrEqual, distance, ReadAhead::kBytes - bytes_);
  choice.If(
      b.Apply(Op::kAnd, is_inside, b.Apply(Op::kEqual, misfit, 0)), [&] { return Value(place); },
      /*likely=*/true);

  const Value is_empty = b.Apply(Op::kEqual, filled, 0);
  const Value reach = b.Select(is_empty, Value::Known(kU64, ReadAhead::kMaxStep),
                               Value::Known(kU64, ReadAhead::kBytes + ReadAhead::kMaxStep));
  const Value goes_on = b.Apply(Op::kLessOrEqual, distance, reach);
  choice.If(b.Apply(Op::kOr, goes_on, LanesWalk()), [&] {
    // A new row has yet to show that it is long.
    SetLanesWalk(b.Apply(Op::kAnd, goes_on, b.Apply(Op::kNotEqual, distance, 0)));
    Remember();
    llvm::Value* refilled = ir_.CreateCall(
        llvm::FunctionType::get(ir_.getInt1Ty(), {ir_.getPtrTy(), ir_.getInt64Ty(), ir_.getPtrTy()},
                                false),
        refill_, {buffer_, b.Scalar(lanes), site_});
    ir_.CreateStore(ir_.CreateSelect(refilled, ir_.getInt8(kInUse), ir_.getInt8(kPauseAfterMiss)),
                    state_);
    return b.Select(b.Uniform(pcode::kBool, refilled), b.Zero(kU64), NotHeld());
  });
  // Lanes that have walked one row are likely to walk the next.
  ir_.CreateStore(
      ir_.CreateSelect(b.Scalar(is_empty), ir_.getInt8(kPauseAfterMiss), ir_.getInt8(kUnused)),
      state_);
  return choice.Otherwise(NotHeld());
}

// Each load fetches as much as it takes, so that the misses are spread over the loop.
void ReadAheadLoad::FetchAhead() {
  const unsigned bytes = bytes_ * builder_.geometry.wave_size;
  llvm::Value* cursor = builder_.At(site_, offsetof(Site, fetched));
  llvm::Value* next = ir_.CreateLoad(ir_.getPtrTy(), cursor);
  Prefetch(ir_, next, 0, bytes);
  const Value step = builder_.Apply(Op::kAnd, LoadMember(offsetof(ReadAhead, fetch_mask)), bytes);
  ir_.CreateStore(ir_.CreatePtrAdd(next, builder_.Scalar(step)), cursor);
}

Value ReadAheadLoad::Load(const Value& place) {
  FetchAhead();
  const unsigned enough = std::min(kLoadsToRepay * bytes_, ReadAhead::kBytes / 2);
  SetLanesWalk(
      builder_.Apply(Op::kOr, LanesWalk(), builder_.Not(builder_.Apply(Op::kLess, place, enough))));
  const Value distance = builder_.Apply(Op::kMultiply, builder_.Apply(Op::kShiftRight, place, 2),
                                        sizeof(Transfer::Row));
  llvm::Value* first =
      ir_.CreatePtrAdd(Member(offsetof(ReadAhead, data)), builder_.Scalar(distance));
  std::vector<Value> dwords;
  for (size_t i = 0; i * 4 < bytes_; ++i) {
    dwords.push_back(builder_.LoadRow(builder_.At(first, i * sizeof(Transfer::Row))));
  }
  if (bytes_ < 4) {
    const Value byte = builder_.Apply(Op::kAnd, builder_.Resize(place, pcode::kU32), 3);
    const Value shifted =
        builder_.Apply(Op::kShiftRight, dwords[0], builder_.Apply(Op::kShiftLeft, byte, 3));
    dwords[0] = builder_.Apply(Op::kAnd, shifted, LowBits(8 * bytes_));
  }
  return Value::Array(std::move(dwords));
}

void ReadAheadLoad::Offer(Choice& choice, llvm::function_ref<void()> offer_direct) {
  llvm::Value* state = ir_.CreateLoad(ir_.getInt8Ty(), state_);
  Branch if_in_use(builder_, builder_.Uniform(pcode::kBool, ir_.CreateIsNeg(state)));
  if_in_use.Otherwise();
  Branch if_awake(builder_,
                  builder_.Uniform(pcode::kBool, ir_.CreateICmpULE(state, ir_.getInt8(kReady))));
  offer_direct();
  const Value walked_before = LanesWalk();
  Branch if_ready(builder_,
                  builder_.Apply(Op::kOr, walked_before,
                                 builder_.Uniform(pcode::kBool, ir_.CreateIsNotNull(state))));
  Remember();
  if_ready.Otherwise();
  ir_.CreateStore(ir_.getInt8(kPauseAtStart), state_);
  if_ready.Join();
  if_awake.Otherwise();
  ir_.CreateStore(ir_.CreateSub(state, ir_.getInt8(1)), state_);
  if_awake.Join();
  const Value starts_now = if_awake.Merge(walked_before, Value::Bool(false));
  if_in_use.Join();

  Branch if_may_hold(builder_, if_in_use.Merge(Value::Bool(true), starts_now));
  const Value place = Locate();
  choice.If(
      builder_.Apply(Op::kLess, place, ReadAhead::kBytes), [&] { return Load(place); },
      /*likely=*/true);
  if_may_hold.Otherwise();
  if_may_hold.Join();
}

}  // namespace wavejit::jit
