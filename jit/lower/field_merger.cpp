#include "jit/lower/field_merger.h"

#include <algorithm>

#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {
namespace {

// Other accesses and faults all branch, so only a fence can lie between two places in a block.
// A load may move up past a release.
bool AreUndivided(const llvm::Instruction* early, const llvm::Instruction* late, bool stores) {
  const auto divides = [&](const llvm::Instruction& each) {
    const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&each);
    return fence != nullptr && (stores || fence->getOrdering() != llvm::AtomicOrdering::Release);
  };
  return early->getParent() == late->getParent() &&
         std::none_of(early->getIterator(), late->getIterator(), divides);
}

}  // namespace

FieldMerger::Entry& FieldMerger::Note(StridedAccess access, bool stores, const Value& lanes) {
  const unsigned fields = access.FieldsToMerge();
  const bool waits =
      fields > 1 && (lanes.IsAllOnes() || access.Widened(fields * access.bytes()).CanMask());
  auto* place = ir_.Insert(new llvm::FreezeInst(llvm::PoisonValue::get(ir_.getInt1Ty())));
  return entries_.emplace_back(
      Entry{std::move(access), stores, lanes, place, waits, {}, entries_.size()});
}

Value FieldMerger::Active(const Entry& entry) {
  return entry.lanes.IsAllOnes() ? Value::Bool(true) : builder_.LaneBit(entry.lanes);
}

std::vector<Value> FieldMerger::Load(StridedAccess access) {
  Entry& entry = Note(std::move(access), /*stores=*/false, builder_.AllLanes());
  if (!entry.waits) return entry.access.Load();
  // Being loads, the stand-ins are neither folded nor hoisted.
  entry.dword = builder_.LoadRow(llvm::PoisonValue::get(ir_.getPtrTy()));
  return {entry.dword};
}

void FieldMerger::Store(StridedAccess access, llvm::ArrayRef<Value> dwords, const Value& lanes) {
  Entry& entry = Note(std::move(access), /*stores=*/true, lanes);
  entry.dword = dwords.front();
  if (!entry.waits) entry.access.Store(dwords, Active(entry));
}

std::optional<FieldMerger::Group> FieldMerger::FindGroup(size_t first) const {
  const Entry& lowest = entries_[first];
  Group group = {first};
  for (uint64_t field = 1; field < lowest.access.FieldsToMerge(); ++field) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& each) {
      return each.waits && each.stores == lowest.stores && each.lanes.HasBitsOf(lowest.lanes) &&
             each.place->getParent() == lowest.place->getParent() &&
             each.access.SeemsToFollow(lowest.access, field * lowest.access.bytes());
    });
    if (found == entries_.end()) return std::nullopt;
    group.push_back(found - entries_.begin());
  }
  const auto [early, late] = std::ranges::minmax(group);
  if (!AreUndivided(entries_[early].place, entries_[late].place, lowest.stores))
    return std::nullopt;
  const auto passes = [&](size_t index) { return PassesItsOwnField(index, TurnOf(group)); };
  return llvm::any_of(group, passes) ? std::nullopt : std::optional(group);
}

size_t FieldMerger::TurnOf(const Group& group) const {
  return entries_[group.front()].stores ? std::ranges::max(group) : std::ranges::min(group);
}

// The prologue would then fail every time.
bool FieldMerger::PassesItsOwnField(size_t index, size_t turn) const {
  const Entry& moved = entries_[index];
  const auto [early, late] = std::minmax(index, turn);
  return llvm::any_of(llvm::seq(early, late), [&](size_t i) {
    return i != early && (moved.stores || entries_[i].stores) &&
           entries_[i].access.SeemsToFollow(moved.access, 0);
  });
}

void FieldMerger::Merge(const Group& group) {
  const Entry& lowest = entries_[group.front()];
  for (const auto& [field, index] : llvm::drop_begin(llvm::enumerate(group))) {
    entries_[index].access.AssumeFollows(lowest.access, field * lowest.access.bytes());
  }
  if (lowest.stores) lowest.access.AssumeOnGrid();
  Emit(lowest.access.Widened(group.size() * lowest.access.bytes()), group, TurnOf(group));
}

void FieldMerger::Emit(StridedAccess access, llvm::ArrayRef<size_t> fields, size_t turn) {
  ir_.SetInsertPoint(entries_[turn].place);
  const bool stores = entries_[turn].stores;
  const unsigned bits = 8 * entries_[turn].access.bytes();
  std::vector<Value> dwords =
      stores ? std::vector((access.bytes() + 3) / 4, Value::U32(0)) : access.Load();
  for (const auto& [field, index] : llvm::enumerate(fields)) {
    Entry& entry = entries_[index];
    entry.waits = false;
    entry.turn = turn;
    Value& dword = dwords[field * bits / 32];
    const unsigned shift = field * bits % 32;
    if (stores) {
      dword = builder_.Apply(Op::kOr, dword, builder_.Apply(Op::kShiftLeft, entry.dword, shift));
      continue;
    }
    const Value own = builder_.Apply(Op::kShiftRight, dword, shift);
    for (auto [part, chunk] : llvm::zip(entry.dword.parts, own.parts)) {
      loaded_.emplace_back(part, chunk);
    }
  }
  if (stores) access.Store(dwords, Active(entries_[turn]));
}

void FieldMerger::AssumeOrderIsUnseen() {
  for (const auto& [index, late] : llvm::enumerate(entries_)) {
    for (const Entry& early : llvm::ArrayRef(entries_).take_front(index)) {
      if (late.turn < early.turn && (early.stores || late.stores)) {
        late.access.AssumeApart(early.access);
      }
    }
  }
}

void FieldMerger::Flush() {
  const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
  const llvm::SaveAndRestore<Progressions*> plainly(builder_.progressions, nullptr);
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (!entries_[i].waits) continue;
    if (const std::optional<Group> group = FindGroup(i)) Merge(*group);
  }
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].waits) Emit(entries_[i].access, i, i);
  }
  AssumeOrderIsUnseen();
  entries_.clear();
}

void FieldMerger::Finish() {
  Flush();
  for (const auto& [stand_in, chunk] : loaded_) stand_in->replaceAllUsesWith(chunk);
  loaded_.clear();
}

}  // namespace wavejit::jit
