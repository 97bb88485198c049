#include "jit/front/mask_logic.h"

#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

constexpr std::array<uint64_t, 6> kVariables = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                0xffff0000ffff0000, 0xffffffff00000000};

class TruthTables {
 public:
  uint64_t Of(const ir::Node* mask) {
    if (mask->Is(0) || mask->IsAllOnes()) return mask->Is(0) ? 0 : UINT64_MAX;
    if (!ir::IsBitwise(mask->op)) {
      if (!IsVariable(mask)) variables_.push_back(mask);
      return kVariables[(llvm::find(variables_, mask) - variables_.begin()) % kVariables.size()];
    }
    const uint64_t left = Of((*mask)[0]);
    return ir::Evaluate(mask->op, 64, false, left, Of((*mask)[1]), 0);
  }

  bool IsVariable(const ir::Node* mask) const { return llvm::is_contained(variables_, mask); }
  bool HasTooManyVariables() const { return variables_.size() > kVariables.size(); }

 private:
  std::vector<const ir::Node*> variables_;
};

}  // namespace

std::vector<MaskLogic> FindMaskLogic(const std::map<unsigned, MaskChange>& masks) {
  TruthTables tables;
  std::vector<MaskLogic> logic;
  for (const bool written : {true, false}) {
    for (const auto& [number, mask] : masks) {
      if (written != (mask.before != mask.after) || (!written && !tables.IsVariable(mask.before)))
        continue;
      const uint64_t before = tables.Of(mask.before);
      logic.emplace_back(number, before, tables.Of(mask.after));
    }
  }
  if (tables.HasTooManyVariables()) logic.clear();
  return logic;
}

}  // namespace wavejit::jit
