#include "jit/passes/passes.h"

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "jit/ir/verifier.h"
#include "llvm/ADT/StringExtras.h"

namespace wavejit::jit::ir {
namespace {

constexpr Pass kRegionPasses[] = {
    {"arguments", ReadArgumentsOnce},
    {"phis", SimplifyPhis},
    {"opaque", SettleOpaque, /*is_needed=*/true},
    {"merges", DropMerges},
    {"pairs", JoinPairedPhis},
    {"inductions", SplitInductions},
    {"phis", SimplifyPhis},
    {"accesses", ChooseAccesses},
    {"comparisons", DecideComparisons},
    {"place", PlaceNodes, /*is_needed=*/true},
    {"runs", FormRuns},
    {"pieces", CutPieces, /*is_needed=*/true},
};

}  // namespace

std::span<const Pass> RegionPasses() { return kRegionPasses; }

std::string_view SkippedPasses() {
  static const char* const setting =
      std::getenv("WAVEJIT_SKIP_PASSES");  // NOLINT(concurrency-mt-unsafe)
  return setting == nullptr ? "" : setting;
}

absl::Status RunRegionPasses(Function& function, PassContext& context,
                             const std::function<void(std::string_view)>& after_each) {
  llvm::SmallVector<llvm::StringRef> skipped;
  llvm::SplitString(SkippedPasses(), skipped, ",");
  for (const llvm::StringRef name : skipped) {
    if (llvm::none_of(kRegionPasses, [&](const Pass& pass) {
          return name == llvm::StringRef(pass.name) && !pass.is_needed;
        })) {
      return absl::InvalidArgumentError(
          absl::StrCat("WAVEJIT_SKIP_PASSES: '", name.str(), "' is no pass that can be skipped"));
    }
  }
  for (const Pass& pass : kRegionPasses) {
    if (llvm::is_contained(skipped, llvm::StringRef(pass.name))) continue;
    pass.run(function, context);
    if (after_each) after_each(pass.name);
  }
  return Verify(function);
}

}  // namespace wavejit::jit::ir
