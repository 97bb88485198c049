#include "jit/lower/field_merger.h"

#include <algorithm>

#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {
namespace {

// Other accesses and faults all branch, so only a fence can lie between two places in a block.
bool AreUndivided(const llvm::Instruction* early, const llvm::Instruction* late) {
  return early->getParent() == late->getParent() &&
         std::none_of(early->getIterator(), late->getIterator(), llvm::IsaPred<llvm::FenceInst>);
}

}  // namespace

FieldMerger::Entry& FieldMerger::Note(StridedAccess access, bool stores, bool may_wait) {
  const bool waits = may_wait && access.IsFieldOf(4 * kFields);
  auto* place = ir_.Insert(new llvm::FreezeInst(llvm::PoisonValue::get(ir_.getInt1Ty())));
  return entries_.emplace_back(Entry{std::move(access), stores, place, waits, {}, entries_.size()});
}

std::vector<Value> FieldMerger::Load(StridedAccess access) {
  Entry& entry = Note(std::move(access), /*stores=*/false, /*may_wait=*/true);
  if (!entry.waits) return entry.access.Load();
  // Being loads, the stand-ins are neither folded nor hoisted.
  entry.dword = builder_.LoadRow(llvm::PoisonValue::get(ir_.getPtrTy()));
  return {entry.dword};
}

void FieldMerger::Store(StridedAccess access, llvm::ArrayRef<Value> dwords, const Value& active) {
  Entry& entry = Note(std::move(access), /*stores=*/true, /*may_wait=*/active.Is(1));
  entry.dword = dwords.front();
  if (!entry.waits) entry.access.Store(dwords, active);
}

std::optional<FieldMerger::Group> FieldMerger::FindGroup(size_t first) const {
  const Entry& lowest = entries_[first];
  Group group = {first};
  for (unsigned field = 1; field < kFields; ++field) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& each) {
      return each.waits && each.stores == lowest.stores &&
             each.place->getParent() == lowest.place->getParent() &&
             each.access.SeemsToFollow(lowest.access, uint64_t{4} * field);
    });
    if (found == entries_.end()) return std::nullopt;
    group[field] = found - entries_.begin();
  }
  const auto [early, late] = std::ranges::minmax(group);
  if (!AreUndivided(entries_[early].place, entries_[late].place)) return std::nullopt;
  return group;
}

void FieldMerger::Merge(const Group& group) {
  const Entry& lowest = entries_[group.front()];
  for (const auto& [field, index] : llvm::drop_begin(llvm::enumerate(group))) {
    entries_[index].access.AssumeFollows(lowest.access, 4 * field);
  }
  if (lowest.stores) lowest.access.AssumeOnGrid();
  Emit(lowest.access.Widened(4 * kFields), group,
       lowest.stores ? std::ranges::max(group) : std::ranges::min(group));
}

void FieldMerger::Emit(StridedAccess access, llvm::ArrayRef<size_t> fields, size_t turn) {
  ir_.SetInsertPoint(entries_[turn].place);
  std::vector<Value> dwords;
  for (const size_t index : fields) {
    entries_[index].waits = false;
    entries_[index].turn = turn;
    dwords.push_back(entries_[index].dword);
  }
  if (entries_[turn].stores) {
    access.Store(dwords, Value::Bool(true));
    return;
  }
  for (const auto& [stand_in, loaded] : llvm::zip(dwords, access.Load())) {
    for (auto [part, chunk] : llvm::zip(stand_in.parts, loaded.parts)) {
      loaded_.emplace_back(part, chunk);
    }
  }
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
