#include "jit/region/lane_paths.h"

#include "jit/lower/lowering.h"

namespace wavejit::jit {
namespace {

constexpr unsigned kMaxLowered = 300;
constexpr unsigned kPlacesInInstruction = 64;

class PathLowering {
 public:
  PathLowering(Builder& builder, LaneState& state, const LaneFunction& lane, const LoopChain& chain,
               llvm::function_ref<void(unsigned)> on_entering)
      : builder_(builder), state_(state), lane_(lane), chain_(chain), on_entering_(on_entering) {}

  std::optional<LanePaths> Run() {
    return Walk({}) && state_.is_faithful() ? std::optional(std::move(paths_)) : std::nullopt;
  }

 private:
  // The lane is idle, so only the other lanes decide whether the wave runs up to the link `end`.
  struct Skip {
    unsigned end;
    LaneState::Path before;
  };
  struct Position {
    unsigned link = 0;
    unsigned in_link = 0;
    unsigned in_trip = 0;
    std::vector<Skip> skips;
  };

  Value Exec() { return state_.ReadMask(kExecRegister); }

  bool Lower(const RegionGraph::Instruction& instruction, unsigned in_trip) {
    state_.set_site(instruction.effects.site.value_or(0));
    LowerInstruction(builder_, state_, instruction.halves, instruction.placement);
    const size_t accesses = lane_.translations.size() - paths_.places.size();
    for (size_t i = 0; i < accesses; ++i) {
      paths_.places.push_back(in_trip * kPlacesInInstruction + i);
    }
    return ++lowered_ <= kMaxLowered && accesses <= kPlacesInInstruction;
  }

  bool Fork(const Position& at, const Value& is_active) {
    LaneState::Path path = state_.path();
    const std::array arms = {builder_.NewBlock("active"), builder_.NewBlock("idle")};
    builder_.ir.CreateCondBr(builder_.Scalar(is_active), arms[0], arms[1]);
    return llvm::all_of(arms, [&](llvm::BasicBlock* arm) {
      path.block = arm;
      state_.Follow(path);
      state_.SetLaneBit(Exec(), arm == arms[0]);
      return Walk(at);
    });
  }

  void EnterNextLink(Position& at, bool is_active) {
    if (const std::optional<unsigned> end = chain_.links[at.link].skips_to; end && !is_active) {
      at.skips.push_back({*end, state_.path()});
    }
    ++at.link;
    at.in_link = 0;
    for (; !at.skips.empty() && at.skips.back().end == at.link; at.skips.pop_back()) {
      state_.Blur(at.skips.back().before);
    }
    if (at.skips.empty() && chain_.links[at.link].may_be_skipped) on_entering_(at.link);
  }

  bool Walk(Position at) {
    for (;;) {
      const Value is_active = state_.LaneBit(Exec());
      if (!state_.IdleBit(Exec()).Is(0) || (!at.skips.empty() && !is_active.Is(0))) return false;
      if (is_active.kind != Value::kKnown) return Fork(at, is_active);
      const auto& instructions = chain_.links[at.link].node->instructions;
      if (at.in_link < instructions.size()) {
        if (!Lower(instructions[at.in_link++], at.in_trip++)) return false;
      } else if (at.link + 1 < chain_.links.size()) {
        EnterNextLink(at, is_active.Is(1));
      } else {
        (is_active.Is(1) ? paths_.staying : paths_.leaving).push_back(state_.path());
        return true;
      }
    }
  }

  Builder& builder_;
  LaneState& state_;
  const LaneFunction& lane_;
  const LoopChain& chain_;
  llvm::function_ref<void(unsigned)> on_entering_;
  LanePaths paths_;
  unsigned lowered_ = 0;
};

}  // namespace

std::optional<LanePaths> LowerPaths(Builder& builder, LaneState& state, const LaneFunction& lane,
                                    const LoopChain& chain,
                                    llvm::function_ref<void(unsigned link)> on_entering) {
  return PathLowering(builder, state, lane, chain, on_entering).Run();
}

}  // namespace wavejit::jit
