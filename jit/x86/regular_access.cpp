#include "jit/x86/regular_access.h"

#include <set>

#include "jit/x86/branch.h"
#include "jit/x86/host_span.h"
#include "jit/x86/lane_layout.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"

namespace wavejit::jit::x86 {
namespace {

// A window of more host vectors takes more shuffles than its lanes take loads.
constexpr unsigned kMaxWindowLoads = 3;
constexpr uint64_t kLineBytes = 64;
constexpr uint64_t kMaxFetchedBytes = 1024;
// A tile moves slowly along each of its rows.
constexpr int kTileDistance = 256;
// The rows of three waves must fit in the second-level cache.
constexpr uint64_t kMaxRowsBytes = 64 << 10;

}  // namespace

RegularAccess::RegularAccess(Builder& builder, const ir::Node& node, llvm::Value* site,
                             llvm::Value* base, const Value& stride)
    : builder_(builder),
      ir_(builder.ir),
      lanes_(builder.geometry.chunk_lanes),
      transfer_(ir::Transfer::Of(node)),
      site_(site),
      base_(base),
      stride_(builder.Scalar(stride)),
      end_(node[ir::RegularOperand::kOffsets]->highest + transfer_.bytes) {
  for (unsigned lane = 0; lane < builder.geometry.wave_size; ++lane) {
    places_.emplace_back(node[ir::RegularOperand::kSteps]->InLane(lane),
                         node[ir::RegularOperand::kOffsets]->InLane(lane));
  }
}

bool RegularAccess::AreConsecutive(Places places) const {
  return std::ranges::adjacent_find(places, [&](Place a, Place b) {
           return b != Place{a.step, a.offset + transfer_.bytes};
         }) == places.end();
}

llvm::Value* RegularAccess::AddressOf(Place place, uint64_t extra) {
  llvm::Value* row =
      place.step == 0 ? base_
                      : ir_.CreatePtrAdd(base_, ir_.CreateMul(stride_, ir_.getInt64(place.step)));
  return builder_.At(row, place.offset + extra);
}

llvm::Value* RegularAccess::LoadAt(llvm::Type* type, Place place, uint64_t extra) {
  return ir_.CreateAlignedLoad(type, AddressOf(place, extra), llvm::Align());
}

llvm::Value* RegularAccess::LoadDword(Place place, uint64_t index) {
  return ir_.CreateZExt(LoadAt(PieceType(), place, 4 * index), ir_.getInt32Ty());
}

void RegularAccess::FetchAhead() {
  const uint64_t last_step = std::ranges::max(places_).step;
  if (site_ == nullptr) return;
  if (end_ < kLineBytes / 2 || (last_step + 1) * end_ > kMaxFetchedBytes) {
    // Each lane has a row, unless they are a tile's or nearly one place.
    const size_t lanes = places_.size();
    if (last_step == 0 ? end_ < kLineBytes : last_step + 1 < lanes) return;
    llvm::Value* span =
        ir_.CreateAdd(ir_.CreateMul(stride_, ir_.getInt64(last_step + 1)), ir_.getInt64(end_));
    Branch if_near(
        builder_,
        builder_.Uniform(pcode::kBool, ir_.CreateICmpULE(span, ir_.getInt64(kMaxRowsBytes))));
    FetchRows(builder_, site_, base_, span, lanes * transfer_.bytes);
    if_near.Otherwise();

    if_near.Join();
    return;
  }
  const int distance = last_step == 0 ? kPrefetchDistance : kTileDistance;
  for (uint64_t step = 0; step <= last_step; ++step)
    Prefetch(ir_, AddressOf({step, 0}), distance, end_);
}

Value::Parts RegularAccess::LoadWindow(Places places) {
  const uint64_t piece = std::min<uint64_t>(transfer_.bytes, 4);
  const uint64_t vector = std::min<uint64_t>(std::bit_floor(end_), uint64_t{4} * lanes_);
  if (vector < 8 || std::ranges::min(places).step != std::ranges::max(places).step) return {};

  // Each piece comes from one dword of a load that ends within the access.
  std::vector<uint64_t> starts;
  const auto holds = [&](uint64_t start, uint64_t at) {
    return at >= start && at + piece <= start + vector && (at - start) % 4 + piece <= 4;
  };
  const auto source_of = [&](uint64_t at) {
    return llvm::find_if(starts, [&](uint64_t start) { return holds(start, at); });
  };
  for (const Place place : std::set(places.begin(), places.end())) {
    for (uint64_t at = place.offset; at < place.offset + transfer_.bytes; at += 4) {
      if (source_of(at) != starts.end()) continue;
      if (!holds(starts.emplace_back(std::min(at, end_ - vector)), at)) return {};
    }
  }
  if (starts.size() > (transfer_.dwords() == 1 ? kMaxWindowLoads : 1)) return {};

  Value::Parts rows;
  for (uint64_t at = 0; at < transfer_.bytes; at += 4) {
    llvm::Value* row = llvm::PoisonValue::get(builder_.ChunkType());
    llvm::SmallVector<uint32_t, 16> shifts(lanes_);
    for (const uint64_t start : starts) {
      llvm::SmallVector<int, 16> mask = llvm::createSequentialMask(0, lanes_, 0);
      for (const auto& [lane, place] : llvm::enumerate(places)) {
        if (*source_of(place.offset + at) != start) continue;
        mask[lane] = static_cast<int>(lanes_ + (place.offset + at - start) / 4);
        shifts[lane] = (place.offset + at - start) % 4 * 8;
      }
      llvm::Value* loaded =
          LoadAt(llvm::FixedVectorType::get(ir_.getInt32Ty(), vector / 4), {places[0].step, start});
      loaded = ir_.CreateShuffleVector(
          loaded, llvm::createSequentialMask(0, vector / 4, lanes_ - vector / 4));
      row = ir_.CreateShuffleVector(row, loaded, mask);
    }
    if (piece < 4)
      row = ir_.CreateAnd(
          ir_.CreateLShr(row, llvm::ConstantDataVector::get(ir_.getContext(), shifts)),
          LowBits(8 * piece));
    rows.push_back(row);
  }
  return rows;
}

// A broadcast from memory and a blend are cheaper than an insertion, and serve all the lanes that
// share a place.
llvm::Value* RegularAccess::LoadNarrowLanes(Places places) {
  llvm::Value* row = nullptr;
  for (const Place each : std::set(places.begin(), places.end())) {
    const unsigned bytes = each.offset + 4 <= end_ ? 4 : transfer_.bytes;
    llvm::Value* spread = ir_.CreateVectorSplat(
        lanes_, ir_.CreateZExt(LoadAt(ir_.getIntNTy(8 * bytes), each), ir_.getInt32Ty()));
    llvm::SmallVector<int, 16> mask;
    for (const auto& [lane, place] : llvm::enumerate(places))
      mask.push_back(static_cast<int>(place == each ? lanes_ + lane : lane));
    row = row == nullptr ? spread : ir_.CreateShuffleVector(row, spread, mask);
  }
  return transfer_.bytes == 4 ? row : ir_.CreateAnd(row, LowBits(8 * transfer_.bytes));
}

Value::Parts RegularAccess::LoadWideLanes(Places places) {
  const auto dwords = [&](unsigned count, Place place) {
    return LoadAt(llvm::FixedVectorType::get(ir_.getInt32Ty(), count), place);
  };
  const auto sixteen_bytes = [&](Places some) {
    if (some.size() == 2 && !AreConsecutive(some))
      return llvm::concatenateVectors(ir_, {dwords(2, some[0]), dwords(2, some[1])});
    if (transfer_.bytes != 12 || some[0].offset + 16 <= end_) return dwords(4, some[0]);
    return ir_.CreateShuffleVector(dwords(3, some[0]), {0, 1, 2, 2});
  };
  const unsigned count = std::bit_ceil(transfer_.dwords());
  Value::Parts dealt;
  for (unsigned row = 0; row < count; ++row) {
    Value::Parts parts;
    for (unsigned first = 0; first < lanes_; first += 4)
      parts.push_back(sixteen_bytes(places.slice(first + row * 4 / count, 4 / count)));
    dealt.push_back(llvm::concatenateVectors(ir_, parts));
  }
  return TransposeToRows(builder_, std::move(dealt));
}

Value::Parts RegularAccess::LoadChunk(Places places) {
  if (llvm::all_equal(places)) {
    return llvm::map_to_vector<4>(llvm::seq(transfer_.dwords()), [&](uint64_t i) {
      return ir_.CreateVectorSplat(lanes_, LoadDword(places[0], i));
    });
  }
  if (transfer_.bytes <= 4 && AreConsecutive(places))
    return DealToRows(builder_, LoadAt(MemoryType(builder_, transfer_.bytes), places[0]));
  if (Value::Parts rows = LoadWindow(places); !rows.empty()) return rows;
  return transfer_.bytes <= 4 ? Value::Parts{LoadNarrowLanes(places)} : LoadWideLanes(places);
}

std::vector<Value> RegularAccess::Load() {
  std::vector<Value> dwords(transfer_.dwords(), {.type = pcode::kU32, .kind = Value::kVarying});
  if (llvm::all_equal(places_)) {
    for (const auto& [i, dword] : llvm::enumerate(dwords))
      dword = builder_.Uniform(pcode::kU32, LoadDword(places_[0], i));
    return dwords;
  }
  FetchAhead();
  std::map<std::vector<Place>, Value::Parts> loaded;
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    Value::Parts& rows = loaded[ChunkOf(chunk).vec()];
    if (rows.empty()) rows = LoadChunk(ChunkOf(chunk));
    for (const auto& [i, dword] : llvm::enumerate(dwords)) dword.parts.push_back(rows[i]);
  }
  return dwords;
}

void RegularAccess::StoreWideLane(llvm::ArrayRef<llvm::Value*> dealt, unsigned lane, Place place) {
  const unsigned dword = lane % 4 * dealt.size();  // Among those of its four lanes.
  llvm::Value* data = ir_.CreateShuffleVector(
      dealt[dword / 4],
      llvm::createSequentialMask(lane / 4 * 4 + dword % 4, transfer_.dwords(), 0));
  ir_.CreateAlignedStore(data, AddressOf(place), llvm::Align());
}

// Several lanes leave the vector at once, since that costs more than a store.
void RegularAccess::StoreNarrowLanes(llvm::Value* row, Places places, uint64_t active) {
  const unsigned bits = 8 * transfer_.bytes;
  const unsigned at_once = 64 / bits;
  llvm::Value* words =
      ir_.CreateBitCast(CollectFromRows(builder_, {row}, transfer_.bytes),
                        llvm::FixedVectorType::get(ir_.getInt64Ty(), lanes_ / at_once));
  for (unsigned first = 0; first < lanes_; first += at_once) {
    llvm::Value* word = builder_.InRegister(ir_.CreateExtractElement(words, first / at_once));
    for (unsigned lane = first; lane < first + at_once; ++lane, word = ir_.CreateLShr(word, bits)) {
      if ((active >> lane & 1) != 0)
        ir_.CreateAlignedStore(ir_.CreateTrunc(word, ir_.getIntNTy(bits)), AddressOf(places[lane]),
                               llvm::Align());
    }
  }
}

// In the order of the lanes, so the last to name a byte wins.
void RegularAccess::StoreKnownLanes(llvm::ArrayRef<Value> dwords, uint64_t mask) {
  if (std::has_single_bit(mask) &&
      llvm::none_of(dwords, [](const Value& each) { return each.kind == Value::kVarying; })) {
    for (const auto& [i, dword] : llvm::enumerate(dwords)) {
      ir_.CreateAlignedStore(ir_.CreateTrunc(builder_.Scalar(dword), PieceType()),
                             AddressOf(places_[std::countr_zero(mask)], 4 * i), llvm::Align());
    }
    return;
  }
  const auto chunks =
      llvm::map_to_vector<4>(dwords, [&](const Value& each) { return builder_.Chunks(each); });
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk, mask >>= lanes_) {
    const uint64_t active = mask & LowBits(lanes_);
    if (active == 0) continue;
    Value::Parts rows =
        llvm::map_to_vector<4>(chunks, [&](const Value::Parts& each) { return each[chunk]; });
    if (active == LowBits(lanes_) && transfer_.bytes != 12 && AreConsecutive(ChunkOf(chunk))) {
      ir_.CreateAlignedStore(CollectFromRows(builder_, rows, transfer_.bytes),
                             AddressOf(ChunkOf(chunk)[0]), llvm::Align());
      continue;
    }
    if (transfer_.bytes <= 4) {
      StoreNarrowLanes(rows[0], ChunkOf(chunk), active);
      continue;
    }
    rows.resize(std::bit_ceil(rows.size()), rows.back());
    const Value::Parts dealt = TransposeFromRows(builder_, std::move(rows));
    for (const auto& [lane, place] : llvm::enumerate(ChunkOf(chunk))) {
      if ((active >> lane & 1) != 0) StoreWideLane(dealt, lane, place);
    }
  }
}

void RegularAccess::StoreMasked(unsigned chunk, llvm::Value* row, llvm::Value* bools) {
  llvm::Value* address = AddressOf(ChunkOf(chunk)[0]);
  if (builder_.HasMaskRegisters() || transfer_.space != Space::kLds) {
    builder_.StoreMasked(ir_.CreateTrunc(row, MemoryType(builder_, transfer_.bytes)), address,
                         bools);
    return;
  }
  // AVX2's masked store can be slow, and memory of this thread's own can bear its old bytes.
  llvm::Value* old =
      ir_.CreateAlignedLoad(builder_.ChunkType(), address, llvm::Align(), /*isVolatile=*/true);
  ir_.CreateAlignedStore(builder_.Blend(bools, row, old), address, llvm::Align());
}

void RegularAccess::StoreLaneByLane(llvm::ArrayRef<Value> dwords, const Value& lanes) {
  const unsigned row_bytes = builder_.geometry.row_bytes();
  llvm::Value* rows = builder_.StackBytes("stored", 4 * row_bytes);
  for (const auto& [i, dword] : llvm::enumerate(dwords))
    builder_.StoreRow(dword, builder_.At(rows, i * row_bytes));
  ForEachLane(builder_, lanes, [&](llvm::Value* lane) {
    const auto in_lane = [&](llvm::Value* row) {
      return ir_.CreateLoad(ir_.getInt32Ty(), ir_.CreateGEP(ir_.getInt32Ty(), row, lane));
    };
    const auto of_place = [&](uint64_t Place::* part) {
      const auto table = llvm::map_to_vector(
          places_, [&](const Place& each) { return static_cast<uint32_t>(each.*part); });
      return llvm::all_equal(table)
                 ? ir_.getInt64(table[0])
                 : ir_.CreateZExt(in_lane(builder_.ConstantTable(table)), ir_.getInt64Ty());
    };
    llvm::Value* row = ir_.CreatePtrAdd(base_, ir_.CreateMul(stride_, of_place(&Place::step)));
    llvm::Value* address = ir_.CreatePtrAdd(row, of_place(&Place::offset));
    for (uint64_t i = 0; i < dwords.size(); ++i) {
      llvm::Value* piece = ir_.CreateTrunc(in_lane(builder_.At(rows, i * row_bytes)), PieceType());
      ir_.CreateAlignedStore(piece, builder_.At(address, 4 * i), llvm::Align());
    }
  });
}

void RegularAccess::Store(llvm::ArrayRef<Value> dwords, const Value& lanes) {
  FetchAhead();
  if (lanes.kind == Value::kKnown) {
    StoreKnownLanes(dwords, lanes.bits);
    return;
  }
  const auto chunks = llvm::seq(builder_.geometry.chunks());
  Branch if_full(builder_, builder_.Apply(Op::kEqual, lanes, UINT64_MAX), /*likely=*/true);
  StoreKnownLanes(dwords, UINT64_MAX);
  if_full.Otherwise();
  const bool can_mask =
      transfer_.bytes == 4 || (transfer_.bytes < 4 && builder_.geometry.uses_avx512);
  if (can_mask &&
      llvm::all_of(chunks, [&](unsigned chunk) { return AreConsecutive(ChunkOf(chunk)); })) {
    const Value::Parts rows = builder_.Chunks(dwords[0]);
    const Value::Parts bools = builder_.Chunks(builder_.LaneBit(lanes));
    for (const unsigned chunk : chunks) StoreMasked(chunk, rows[chunk], bools[chunk]);
  } else {
    StoreLaneByLane(dwords, lanes);
  }
  if_full.Join();
}

}  // namespace wavejit::jit::x86
