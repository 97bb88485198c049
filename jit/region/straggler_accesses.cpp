#include "jit/region/straggler_accesses.h"

#include <set>

#include "jit/lower/host_span.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace wavejit::jit {
namespace {

using Entry = StragglerRound::Access;

// Gives the host's address. Code then goes just before the translation.
llvm::Value* CheckBounds(Builder& builder, LaneState& state,
                         const LaneFunction::Translation& translation) {
  llvm::IRBuilder<>& ir = builder.ir;
  ir.SetInsertPoint(translation.call);
  const auto [host, fits] = TranslateAlone(builder, state, translation, /*backed=*/false);
  LeaveIf(ir, ir.CreateNot(fits), translation.call);
  ir.SetInsertPoint(translation.call);
  return host;
}

// Gives the new entry.
llvm::Value* Log(Builder& builder, llvm::Value* round, const SerialLoop::Reach& reach,
                 llvm::Value* host, llvm::Value* turn) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Value* cursor = builder.At(round, reach.stores ? offsetof(StragglerRound, next_store)
                                                       : offsetof(StragglerRound, next_load));
  llvm::Value* entry = ir.CreateLoad(ir.getPtrTy(), cursor);
  ir.CreateStore(builder.At(entry, reach.stores ? sizeof(StragglerRound::Store) : sizeof(Entry)),
                 cursor);
  ir.CreateStore(host, builder.At(entry, offsetof(Entry, host)));
  ir.CreateStore(turn, builder.At(entry, offsetof(Entry, turn)));
  ir.CreateStore(ir.getInt32(reach.bytes), builder.At(entry, offsetof(Entry, bytes)));
  return entry;
}

// Gives its place in the list, unless that is full.
std::optional<unsigned> Enlist(StragglerLoop::Sites& sites, const SerialLoop::Reach& reach) {
  const uint16_t site = reach.in_lds ? StragglerLoop::kLds : reach.site;
  const auto listed = llvm::ArrayRef(sites.indices).take_front(sites.count);
  const unsigned place = llvm::find(listed, site) - listed.begin();
  if (place == StragglerLoop::kMaxSites) return std::nullopt;
  if (place == sites.count) sites.indices[sites.count++] = site;
  return place;
}

// Code then goes where the round wants that load logged.
void IfLogged(Builder& builder, llvm::Value* round, unsigned load) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Instruction* here = &*ir.GetInsertPoint();
  ir.SetInsertPoint(here->getFunction()->getEntryBlock().getTerminator());
  llvm::Value* logged =
      ir.CreateLoad(ir.getInt32Ty(), builder.At(round, offsetof(StragglerRound, logged_loads)));
  ir.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
      ir.CreateIsNotNull(ir.CreateAnd(logged, 1U << load)), here, false));
}

}  // namespace

bool LowerAccesses(Builder& builder, LaneState& state, const LaneFunction& lane,
                   llvm::ArrayRef<uint32_t> places, llvm::Value* trip, StragglerLoop& facts) {
  llvm::Value* round = lane.function->getArg(LaneFunction::kPlan);
  llvm::IRBuilder<>& ir = builder.ir;
  const bool logs =
      llvm::any_of(lane.translations, [](const auto& each) { return each.reach.stores; });
  for (const auto& [translation, place] : llvm::zip(lane.translations, places)) {
    const SerialLoop::Reach& reach = translation.reach;
    llvm::Value* host = CheckBounds(builder, state, translation);
    if (logs) {
      const std::optional<unsigned> listed =
          Enlist(reach.stores ? facts.stores : facts.loads, reach);
      if (!listed || reach.bytes > StragglerRound::kMaxLoggedBytes) return false;
      if (!reach.stores) {
        facts.widest_load = std::max(facts.widest_load, reach.bytes);
        IfLogged(builder, round, *listed);
      }
      llvm::Value* turn =
          ir.CreateOr({ir.CreateShl(trip, Entry::kTripShift), builder.Scalar(state.Lane()),
                       ir.getInt32(place << Entry::kPlaceShift)});
      llvm::Value* entry = Log(builder, round, reach, host, turn);
      if (reach.stores) {
        // A store that misses would hold up all the later ones, most of which go to the stack.
        if (!reach.in_lds) Prefetch(ir, host, 0, 1);
        host = builder.At(entry, sizeof(Entry));  // Its data waits there.
      }
    }
    translation.call->replaceAllUsesWith(host);
    translation.call->eraseFromParent();
  }
  facts.logged_accesses = logs ? std::set(places.begin(), places.end()).size() : 0;
  return true;
}

}  // namespace wavejit::jit
