#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "jit/engine/inspect.h"
#include "lib/isa/assembler.h"
#include "runtime/api/boundary.h"
#include "runtime/api/code.h"
#include "runtime/api/functions.h"
#include "wavejit/inspect.h"

namespace wavejit {
namespace {

absl::StatusOr<std::span<const Function>> SelectFunctions(const Functions& functions,
                                                          const char* name) {
  if (name == nullptr) return functions.all();
  if (const Function* found = functions.Named(name)) return std::span(found, 1);
  return absl::NotFoundError(absl::StrCat(
      "no kernel or function '", name, "'; present: ",
      absl::StrJoin(functions.all(), ", ",
                    [](std::string* out, const Function& function) { *out += function.name; })));
}

wavejit_fidelity PublicFidelity(Fidelity fidelity) {
  if (fidelity == Fidelity::kExact) return WAVEJIT_FIDELITY_EXACT;
  return fidelity == Fidelity::kApproximate ? WAVEJIT_FIDELITY_APPROXIMATE
                                            : WAVEJIT_FIDELITY_UNSUPPORTED;
}

wavejit_evidence PublicEvidence(pcode::Evidence evidence) {
  if (evidence == pcode::Evidence::kManual) return WAVEJIT_EVIDENCE_MANUAL;
  return evidence == pcode::Evidence::kMeasured ? WAVEJIT_EVIDENCE_MEASURED
                                                : WAVEJIT_EVIDENCE_INFERRED;
}

absl::StatusOr<unsigned> ChooseWaveSize(const Target& target, uint32_t wanted) {
  if (wanted == 0) return target.wave_size;
  if (wanted == target.wave_size || wanted == target.widest_wave()) return wanted;
  return absl::InvalidArgumentError(absl::StrCat(target.name, " has no wave size ", wanted));
}

InspectedInstruction AsData(std::span<const uint8_t> code) {
  uint32_t word = 0;
  if (code.size() < sizeof word) {
    return {1, absl::StrFormat(".byte 0x%02x", code[0]), ".byte", Fidelity::kUnsupported};
  }
  std::memcpy(&word, code.data(), sizeof word);
  return {sizeof word, absl::StrFormat(".long 0x%08x", word), ".long", Fidelity::kUnsupported};
}

class Listing : public wavejit_listing {
 public:
  // `owner` keeps the functions that are added, and their code.
  Listing(const Target& code_target, std::shared_ptr<const void> owner)
      : wavejit_listing{code_target.name.c_str()}, target_(code_target), owner_(std::move(owner)) {}

  void AddAll(const Function& function) {
    for (size_t offset = 0; offset < function.code.size();) {
      offset += Add(function, offset, function.wave_size);
    }
  }

  void AddPlaces(const Functions& functions, std::span<const uint64_t> places,
                 const Kernel& kernel) {
    for (const uint64_t place : places) {
      const Function& function = *functions.Holding(place);
      Add(function, place - function.start, kernel.descriptor.wave_size());
    }
  }

  absl::StatusOr<Explanation> Explain(size_t index) const {
    if (index >= count) {
      return absl::OutOfRangeError(
          absl::StrCat("no instruction ", index, " in a listing of ", count));
    }
    const wavejit_instruction& instruction = *instructions[index];
    return ExplainInstruction(target_, instruction.wave_size,
                              {instruction.bytes, instruction.size});
  }

 private:
  // Returns the instruction's size.
  unsigned Add(const Function& function, size_t offset, unsigned wave_size) {
    const auto code = function.code.subspan(offset);
    const auto decoded = InspectInstruction(target_, wave_size, code);
    const InspectedInstruction& kept = texts_.emplace_back(decoded ? *decoded : AsData(code));
    instructions_.Add(
        {.function = function.name.c_str(),
         .offset = offset,
         .bytes = code.data(),
         .size = kept.size,
         .wave_size = wave_size,
         .text = kept.text.c_str(),
         .mnemonic = kept.mnemonic.c_str(),
         .fidelity = decoded ? PublicFidelity(kept.fidelity) : WAVEJIT_FIDELITY_UNDECODABLE});
    count = instructions_.size();
    instructions = instructions_.data();
    return kept.size;
  }

  const Target& target_;
  std::shared_ptr<const void> owner_;
  std::deque<InspectedInstruction> texts_;
  InfoArray<wavejit_instruction> instructions_;
};

// `find` gives the places to list, from the code's functions and the kernel.
template <typename Find>
New<Listing> ListFromEntry(const wavejit_code* code, const char* name, Find find) {
  WAVEJIT_REQUIRE(code);
  const CodeObject& object = code->shared->object();
  WAVEJIT_ASSIGN_OR_RETURN(const Kernel* kernel, object.FindKernel(name == nullptr ? "" : name));
  Functions& functions = code->shared->functions();
  auto listing = std::make_unique<Listing>(*object.target, code->shared);
  listing->AddPlaces(functions, std::invoke(find, functions, *kernel), *kernel);
  return listing;
}

struct Snippet {
  std::vector<uint8_t> code;
  Function function;
};

struct OwnedIsa : wavejit_isa {
  OwnedIsa(const Target& of, unsigned lanes, std::vector<InspectedInstruction> listed)
      : wavejit_isa{of.name.c_str(), lanes, listed.size()}, examples(std::move(listed)) {
    for (const InspectedInstruction& example : examples) {
      rows.Add({example.mnemonic.c_str(), example.text.c_str(), PublicFidelity(example.fidelity),
                PublicEvidence(example.evidence)});
    }
    instructions = rows.data();
  }

  std::vector<InspectedInstruction> examples;
  InfoArray<wavejit_isa_instruction> rows;
};

struct OwnedExplanation : wavejit_explanation {
  explicit OwnedExplanation(Explanation explanation)
      : wavejit_explanation{}, stages(std::move(explanation)) {
    pcode = stages.pcode.c_str();
    ir = stages.ir.c_str();
    host_assembly = stages.host_assembly.c_str();
  }

  Explanation stages;
};

}  // namespace
}  // namespace wavejit

wavejit_status wavejit_listing_from_code(const wavejit_code* code, const char* function,
                                         const wavejit_listing** listing) {
  return wavejit::GuardNew(listing, [&]() -> wavejit::New<wavejit::Listing> {
    WAVEJIT_REQUIRE(code);
    WAVEJIT_ASSIGN_OR_RETURN(const auto chosen,
                             wavejit::SelectFunctions(code->shared->functions(), function));
    auto made = std::make_unique<wavejit::Listing>(*code->shared->object().target, code->shared);
    for (const wavejit::Function& each : chosen) made->AddAll(each);
    return made;
  });
}

wavejit_status wavejit_listing_from_entry(const wavejit_code* code, const char* kernel,
                                          const wavejit_listing** listing) {
  return wavejit::GuardNew(
      listing, [&] { return wavejit::ListFromEntry(code, kernel, &wavejit::Functions::Reached); });
}

wavejit_status wavejit_listing_of_inexact(const wavejit_code* code, const char* kernel,
                                          uint64_t* reached, const wavejit_listing** listing) {
  return wavejit::GuardNew(listing, [&]() -> wavejit::New<wavejit::Listing> {
    WAVEJIT_REQUIRE(reached);
    return wavejit::ListFromEntry(code, kernel, [&](auto& functions, const auto& found) {
      wavejit::Functions::Brief brief = functions.ReachedInBrief(found);
      *reached = brief.reached;
      return std::move(brief.inexact);
    });
  });
}

wavejit_status wavejit_listing_from_text(const char* text, const char* target, uint32_t wave_size,
                                         const wavejit_listing** listing) {
  return wavejit::GuardNew(listing, [&]() -> wavejit::New<wavejit::Listing> {
    WAVEJIT_REQUIRE(text);
    WAVEJIT_REQUIRE(target);
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Target* found, wavejit::FindTarget(target));
    WAVEJIT_ASSIGN_OR_RETURN(const unsigned lanes, wavejit::ChooseWaveSize(*found, wave_size));
    const auto snippet = std::make_shared<wavejit::Snippet>();
    WAVEJIT_ASSIGN_OR_RETURN(snippet->code, wavejit::AssembleSnippet(text, *found, lanes));
    snippet->function = {"", lanes, snippet->code};
    auto made = std::make_unique<wavejit::Listing>(*found, snippet);
    made->AddAll(snippet->function);
    return made;
  });
}

void wavejit_listing_destroy(const wavejit_listing* listing) {
  delete static_cast<const wavejit::Listing*>(listing);
}

wavejit_status wavejit_listing_explain(const wavejit_listing* listing, size_t index,
                                       const wavejit_explanation** explanation) {
  return wavejit::GuardNew(explanation, [&]() -> wavejit::New<wavejit::OwnedExplanation> {
    WAVEJIT_REQUIRE(listing);
    WAVEJIT_ASSIGN_OR_RETURN(auto stages,
                             static_cast<const wavejit::Listing*>(listing)->Explain(index));
    return std::make_unique<wavejit::OwnedExplanation>(std::move(stages));
  });
}

void wavejit_explanation_destroy(const wavejit_explanation* explanation) {
  delete static_cast<const wavejit::OwnedExplanation*>(explanation);
}

wavejit_status wavejit_isa_create(const char* target, uint32_t wave_size, const wavejit_isa** isa) {
  return wavejit::GuardNew(isa, [&]() -> wavejit::New<wavejit::OwnedIsa> {
    WAVEJIT_REQUIRE(target);
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Target* found, wavejit::FindTarget(target));
    WAVEJIT_ASSIGN_OR_RETURN(const unsigned lanes, wavejit::ChooseWaveSize(*found, wave_size));
    WAVEJIT_ASSIGN_OR_RETURN(auto listed, wavejit::ListInstructions(*found, lanes));
    return std::make_unique<wavejit::OwnedIsa>(*found, lanes, std::move(listed));
  });
}

void wavejit_isa_destroy(const wavejit_isa* isa) {
  delete static_cast<const wavejit::OwnedIsa*>(isa);
}
