#include "compiler/patterns/derive.h"

#include <cstring>

#include "absl/strings/str_split.h"
#include "compiler/patterns/recognize.h"
#include "compiler/patterns/trace.h"
#include "lib/isa/catalog.h"
#include "lib/pcode/checker.h"

namespace wavejit::compiler {
namespace {

constexpr unsigned kWaveSize = 32;
// A compiler is unlikely to meet a larger tree whole.
constexpr unsigned kLargestTree = 8;

struct Candidate {
  Pattern pattern;
  Trace trace;
  bool is_approximate;
};

void SetField(pcode::Words& words, const pcode::Encoding& encoding, std::string_view name,
              uint32_t value) {
  const auto field = encoding.fields.find(name);
  if (field == encoding.fields.end()) return;
  uint32_t& word = words[field->second.low / 32];
  word = (word & ~pcode::MaskOf(field->second)) | value << field->second.low % 32;
}

// Gives the destinations and the chosen sources the registers that a trace expects.
pcode::Words WithOperands(pcode::Words words, const pcode::Encoding& encoding,
                          const std::array<unsigned, kMaxSources>& is_chosen) {
  SetField(words, encoding, "vdst", kVectorDestination);
  SetField(words, encoding, "sdst", kScalarDestination);
  for (unsigned i = 0; i < kMaxSources; ++i) {
    if (is_chosen[i] == 0) continue;
    for (const char* name : {"src", "ssrc"}) {
      SetField(words, encoding, absl::StrCat(name, i), kSourceRegisters[i]);
    }
  }
  return words;
}

Slot SlotOf(llvm::StringRef operand, const Trace& trace) {
  llvm::StringRef digits = operand.ltrim("sv[");
  unsigned number = 0;
  if (!digits.consumeInteger(10, number) && !digits.contains(' ')) {
    for (auto [i, source] : llvm::enumerate(kSourceRegisters)) {
      if (number == source) return {false, static_cast<unsigned>(i), trace.source_bits[i]};
    }
    for (auto [i, result] : llvm::enumerate(trace.results)) {
      if (number == result.destination) return {true, static_cast<unsigned>(i), result.bits};
    }
  }
  throw Refusal("it has an operand that is no free register");
}

// Counts shared operations each time that they are used, up to a little past the limit.
unsigned SizeOf(const Value* tree, unsigned so_far = 0) {
  const auto* operation = llvm::dyn_cast<Instruction>(WithoutBitCasts(tree));
  if (operation == nullptr || so_far > kLargestTree) return so_far;
  ++so_far;
  for (const Value* input : InputsOf(*operation)) so_far = SizeOf(input, so_far);
  return so_far;
}

bool HasOnlyWholeRegisters(const llvm::Function& function) {
  return llvm::all_of(function.front(), [](const Instruction& each) {
    return each.getType()->isVoidTy() ||
           (!each.getType()->isVectorTy() && llvm::is_contained(kSourceWidths, BitsOf(&each)));
  });
}

class Deriver {
 public:
  Deriver(const Target& target, const pcode::Generation& generation, llvm::Module& trees)
      : generation_(generation),
        checker_(generation, kWaveSize),
        disassembler_(target, kWaveSize),
        trees_(trees) {}

  // The plain encodings of each mnemonic.
  std::map<std::string, std::vector<pcode::Words>> Forms(const Target& target) const {
    std::map<std::string, std::vector<pcode::Words>> forms;
    for (const std::vector<uint8_t>& code : EncodeEveryOpcode(target, kWaveSize)) {
      pcode::Words words = {};
      std::memcpy(words.data(), code.data(), code.size());
      const std::optional<Disassembly> decoded = Decode(words);
      if (!decoded) continue;
      std::vector<pcode::Words>& own = forms[decoded->Mnemonic()];
      if (!decoded->SecondMnemonic().empty()) {
        forms[decoded->SecondMnemonic()];
      } else if (decoded->text.find("_dpp") == std::string::npos) {
        own.push_back(words);
      }
    }
    return forms;
  }

  // One for each result.
  std::vector<Candidate> Candidates(const std::string& mnemonic,
                                    const std::vector<pcode::Words>& forms) {
    const pcode::Definition* definition = generation_.Find(mnemonic);
    if (definition == nullptr) throw Refusal("the specs do not have it");
    const pcode::Unit unit = definition->decl->unit;
    if (unit == pcode::Unit::kMatrix) throw Refusal("it works across lanes");
    if (unit != pcode::Unit::kValu && unit != pcode::Unit::kSalu)
      throw Refusal("it is no ALU instruction");
    for (const pcode::Words& words : forms) {
      const pcode::Encoding* encoding = generation_.EncodingOf(words, *definition, false);
      if (encoding == nullptr) continue;
      if (unit == pcode::Unit::kSalu || encoding->fields.contains("src2")) {
        return InForm(mnemonic, *definition, *encoding, words);
      }
    }
    throw Refusal("it has no form with free operands");
  }

 private:
  std::optional<Disassembly> Decode(const pcode::Words& words) const {
    return disassembler_.Decode({reinterpret_cast<const uint8_t*>(words.data()), sizeof words}, 0);
  }

  std::vector<Candidate> InForm(const std::string& mnemonic, const pcode::Definition& definition,
                                const pcode::Encoding& encoding, const pcode::Words& form) {
    const absl::StatusOr<const pcode::Semantics*> semantics = checker_.Check(definition, encoding);
    if (!semantics.ok()) throw Refusal("its pcode does not fit its long form");
    const pcode::Words traced = WithOperands(form, encoding, {1, 1, 1});
    const Trace first = TraceInstruction(**semantics, traced, 0, trees_);

    // MC's text gives the order of the operands, and shows whether they take signs.
    pcode::Words words = WithOperands(form, encoding, first.source_bits);
    const std::optional<Disassembly> plain = Decode(words);
    if (!plain) throw Refusal("it has no form with free operands");
    Pattern pattern{.mnemonic = mnemonic, .is_scalar = encoding.unit == pcode::Unit::kSalu};
    const std::string operands = plain->text.substr(plain->text.find(' ') + 1);
    for (const std::string& operand : std::vector<std::string>(absl::StrSplit(operands, ", "))) {
      pattern.operands.push_back(SlotOf(operand, first));
    }
    SetField(words, encoding, "neg", 1);
    SetField(words, encoding, "absolute", 1);
    const std::optional<Disassembly> modified = Decode(words);
    pattern.takes_signs = modified && modified->text.find("-|") != std::string::npos;

    std::vector<Candidate> candidates = {{pattern, first, definition.decl->approximate}};
    while (++pattern.result < first.results.size()) {
      candidates.push_back({pattern, TraceInstruction(**semantics, traced, pattern.result, trees_),
                            definition.decl->approximate});
    }
    return candidates;
  }

  const pcode::Generation& generation_;
  pcode::Checker checker_;
  Disassembler disassembler_;
  llvm::Module& trees_;
};

// Takes the tree, once it has been simplified.
Pattern Finish(Candidate candidate) {
  Pattern& pattern = candidate.pattern;
  pattern.tree = candidate.trace.tree();
  if (SizeOf(pattern.tree) > 1 || candidate.is_approximate) {
    if (const Value* known = Recognize(candidate.trace, candidate.is_approximate)) {
      pattern.tree = known;
      pattern.size = 1;
      return pattern;
    }
  }
  if (candidate.is_approximate) throw Refusal("it approximates no operation of LLVM's");
  pattern.size = SizeOf(pattern.tree);
  if (llvm::isa<llvm::Constant>(pattern.tree)) throw Refusal("its result is a constant");
  if (pattern.size == 0) throw Refusal("it only copies");
  if (pattern.size > kLargestTree) throw Refusal("it has more than ", kLargestTree, " operations");
  if (!HasOnlyWholeRegisters(*candidate.trace.function)) {
    throw Refusal("it works on packed or narrow values");
  }
  return pattern;
}

}  // namespace

PatternSet::PatternSet(const Target& target, const pcode::Generation& generation)
    : trees_("patterns", context_) {
  trees_.setDataLayout("e-n32:64");
  Deriver deriver(target, generation, trees_);
  std::vector<Candidate> candidates;
  for (const auto& [mnemonic, forms] : deriver.Forms(target)) {
    try {
      llvm::append_range(candidates, deriver.Candidates(mnemonic, forms));
    } catch (const Refusal& refusal) {
      reasons_.emplace(mnemonic, refusal.what());
    }
  }
  // Kernels go through the same passes, so both sides of a match are in one canonical form.
  RunPasses(trees_, "function(early-cse,instcombine<no-verify-fixpoint;max-iterations=4>)");
  for (const Candidate& candidate : candidates) {
    try {
      patterns_.push_back(Finish(candidate));
    } catch (const Refusal& refusal) {
      reasons_.emplace(candidate.pattern.mnemonic, refusal.what());
    }
  }
  for (const Pattern& pattern : patterns_) reasons_.erase(pattern.mnemonic);
}

}  // namespace wavejit::compiler
