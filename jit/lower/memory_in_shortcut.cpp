#include "jit/lower/field_merger.h"
#include "jit/lower/memory.h"
#include "jit/lower/progressions.h"
#include "jit/lower/ragged_access.h"
#include "jit/lower/strided_access.h"

namespace wavejit::jit {

// A load may read for the inactive lanes too.
HostSpan MemoryLowering::SpanInShortcut(const LaneAddresses& where, Access access) {
  const HostSpan span = SpanOf(where.space, access);
  return access == Access::kStore || builder_.loop->IsEveryItem(where.lanes) ? span : span.Backed();
}

template <typename Regular>
std::optional<Regular> MemoryLowering::Try(const LaneAddresses& where, Access access,
                                           unsigned bytes) {
  if (!builder_.loop->HasOnlyItems(where.lanes)) return std::nullopt;
  // In LDS, a lane is often inactive because its address is out of bounds.
  if (where.space == Space::kLds && !builder_.loop->IsEveryItem(where.lanes)) return std::nullopt;
  return Regular::Try(builder_, SpanInShortcut(where, access), where.address, where.offset, bytes,
                      access == Access::kStore);
}

llvm::Value* MemoryLowering::TryOneAddress(const LaneAddresses& where, Access access,
                                           unsigned bytes) {
  if (where.address.kind == Value::kVarying) return nullptr;
  const auto found =
      RegularAddresses::Find(builder_, SpanInShortcut(where, access), where.address, where.offset,
                             bytes, [](const Value&) { return std::optional<uint64_t>(0); });
  if (!found) return nullptr;
  builder_.merger->Flush();  // No access may be merged across this one.
  return found->first;
}

Value MemoryLowering::LoadInShortcut(const LaneAddresses& where, Type type) {
  const unsigned bytes = type.width() / 8;
  if (llvm::Value* host = TryOneAddress(where, Access::kLoad, bytes)) return LoadOne(host, type);
  if (builder_.loop->shape().is_ragged()) {
    if (auto ragged = Try<RaggedAccess>(where, Access::kLoad, bytes)) {
      return builder_.FromDwords(type, ragged->Load());
    }
  } else if (auto strided = Try<StridedAccess>(where, Access::kLoad, bytes)) {
    return builder_.FromDwords(type, builder_.merger->Load(*strided));
  }
  LaneAddresses marked = where;
  if (state_.read_ahead() != nullptr)
    marked.mark = builder_.progressions->drifts().Mark(where.address);
  return builder_.FromDwords(type, LoadByShape(marked, bytes));
}

void MemoryLowering::StoreInShortcut(const LaneAddresses& where, llvm::ArrayRef<Value> dwords,
                                     unsigned bytes) {
  if (llvm::Value* host = TryOneAddress(where, Access::kStore, bytes)) {
    Branch if_any(builder_, builder_.Apply(Op::kNotEqual, where.lanes, 0), /*likely=*/true);
    StoreOne(host, OfLastLane(dwords, where.lanes), bytes);
    if_any.Otherwise();
    if_any.Join();
  } else if (builder_.loop->shape().is_ragged()) {
    StoreInRaggedShortcut(where, dwords, bytes);
  } else {
    StoreInRegularShortcut(where, dwords, bytes);
  }
}

void MemoryLowering::StoreInRegularShortcut(const LaneAddresses& where,
                                            llvm::ArrayRef<Value> dwords, unsigned bytes) {
  auto strided = Try<StridedAccess>(where, Access::kStore, bytes);
  if (!strided) {
    StoreByShape(where, dwords, bytes);
  } else if (builder_.loop->IsEveryItem(where.lanes)) {
    builder_.merger->Store(*strided, dwords, Value::Known(where.lanes.type, UINT64_MAX));
  } else if (strided->CanMask() && builder_.HasMaskRegisters()) {
    builder_.merger->Store(*strided, dwords, where.lanes);
  } else {
    const auto store = [&](const Value& active) { strided->Store(dwords, active); };
    StoreIfFull(where, builder_.loop->FirstExec().bits, store, [&] {
      strided->CanMask() ? store(builder_.LaneBit(where.lanes))
                         : StoreByService(where, dwords, bytes);
    });
  }
}

void MemoryLowering::StoreInRaggedShortcut(const LaneAddresses& where, llvm::ArrayRef<Value> dwords,
                                           unsigned bytes) {
  // With one piece in each chunk, a full wave is regular. It then needs none of AVX2's slow masks.
  auto strided = builder_.loop->shape().pieces == 1 && !builder_.HasMaskRegisters()
                     ? Try<StridedAccess>(where, Access::kStore, bytes)
                     : std::nullopt;
  auto ragged = Try<RaggedAccess>(where, Access::kStore, bytes);
  if (strided) {
    StoreIfFull(
        where, UINT64_MAX, [&](const Value& all) { strided->Store(dwords, all); },
        [&] {
          ragged ? ragged->Store(dwords, where.lanes) : StoreByService(where, dwords, bytes);
        });
  } else if (ragged) {
    ragged->Store(dwords, where.lanes);
  } else {
    StoreByShape(where, dwords, bytes);
  }
}

}  // namespace wavejit::jit
