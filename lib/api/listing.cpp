#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "jit/inspect.h"
#include "lib/api/boundary.h"
#include "lib/api/code.h"
#include "lib/api/functions.h"
#include "lib/isa/assembler.h"
#include "wavejit/inspect.h"

namespace wavejit {
namespace {

absl::StatusOr<std::vector<Function>> SelectFunction(std::vector<Function> functions,
                                                     const std::string& name) {
  const auto found = std::ranges::find(functions, name, &Function::name);
  if (found != functions.end()) return std::vector{std::move(*found)};
  return absl::NotFoundError(absl::StrCat(
      "no kernel or function '", name, "'; present: ",
      absl::StrJoin(functions, ", ",
                    [](std::string* out, const Function& function) { *out += function.name; })));
}

wavejit_fidelity PublicFidelity(Fidelity fidelity) {
  if (fidelity == Fidelity::kExact) return WAVEJIT_FIDELITY_EXACT;
  return fidelity == Fidelity::kApproximate ? WAVEJIT_FIDELITY_APPROXIMATE
                                            : WAVEJIT_FIDELITY_UNSUPPORTED;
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
  // Lists the instructions at `places`, or else all.
  Listing(const Target& code_target, std::vector<Function> functions,
          const std::optional<std::vector<CodePlace>>& places = std::nullopt)
      : wavejit_listing{}, target_(code_target), functions_(std::move(functions)) {
    if (places) {
      for (const CodePlace& place : *places) Add(functions_[place.function], place.offset);
    } else {
      for (const Function& function : functions_) {
        for (size_t offset = 0; offset < function.code.size();) offset += Add(function, offset);
      }
    }
    target = target_.name.c_str();
    count = instructions_.size();
    instructions = instructions_.data();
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
  unsigned Add(const Function& function, size_t offset) {
    const auto code = std::span(function.code).subspan(offset);
    const auto decoded = InspectInstruction(target_, function.wave_size, code);
    const InspectedInstruction& kept = texts_.emplace_back(decoded ? *decoded : AsData(code));
    instructions_.Add(
        {.function = function.name.c_str(),
         .offset = offset,
         .bytes = code.data(),
         .size = kept.size,
         .wave_size = function.wave_size,
         .text = kept.text.c_str(),
         .mnemonic = kept.mnemonic.c_str(),
         .fidelity = decoded ? PublicFidelity(kept.fidelity) : WAVEJIT_FIDELITY_UNDECODABLE});
    return kept.size;
  }

  const Target& target_;
  std::vector<Function> functions_;
  std::deque<InspectedInstruction> texts_;
  InfoArray<wavejit_instruction> instructions_;
};

struct OwnedIsa : wavejit_isa {
  OwnedIsa(const Target& of, unsigned lanes, std::vector<InspectedInstruction> listed)
      : wavejit_isa{of.name.c_str(), lanes, listed.size()}, examples(std::move(listed)) {
    for (const InspectedInstruction& example : examples) {
      rows.Add({example.mnemonic.c_str(), example.text.c_str(), PublicFidelity(example.fidelity)});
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
    const wavejit::CodeObject& object = code->shared->object();
    auto functions = wavejit::FindFunctions(object);
    if (function != nullptr) {
      WAVEJIT_ASSIGN_OR_RETURN(functions, wavejit::SelectFunction(std::move(functions), function));
    }
    return std::make_unique<wavejit::Listing>(*object.target, std::move(functions));
  });
}

wavejit_status wavejit_listing_from_entry(const wavejit_code* code, const char* kernel,
                                          const wavejit_listing** listing) {
  return wavejit::GuardNew(listing, [&]() -> wavejit::New<wavejit::Listing> {
    WAVEJIT_REQUIRE(code);
    const wavejit::CodeObject& object = code->shared->object();
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Kernel* found,
                             object.FindKernel(kernel == nullptr ? "" : kernel));
    const unsigned lanes = found->descriptor.wave_size();
    auto functions = wavejit::FindFunctions(object);
    for (wavejit::Function& function : functions) function.wave_size = lanes;
    const auto places =
        wavejit::FindReachable(*object.target, functions, found->entry_offset(), lanes);
    return std::make_unique<wavejit::Listing>(*object.target, std::move(functions), places);
  });
}

wavejit_status wavejit_listing_from_text(const char* text, const char* target, uint32_t wave_size,
                                         const wavejit_listing** listing) {
  return wavejit::GuardNew(listing, [&]() -> wavejit::New<wavejit::Listing> {
    WAVEJIT_REQUIRE(text);
    WAVEJIT_REQUIRE(target);
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Target* found, wavejit::FindTarget(target));
    WAVEJIT_ASSIGN_OR_RETURN(const unsigned lanes, wavejit::ChooseWaveSize(*found, wave_size));
    WAVEJIT_ASSIGN_OR_RETURN(auto code, wavejit::AssembleSnippet(text, *found, lanes));
    return std::make_unique<wavejit::Listing>(
        *found, std::vector<wavejit::Function>{{"", lanes, std::move(code)}});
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
