#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "jit/inspect.h"
#include "lib/api/boundary.h"
#include "lib/api/code.h"
#include "lib/isa/assembler.h"

namespace wavejit {
namespace {

struct Function {
  std::string name;
  unsigned wave_size;
  std::vector<uint8_t> code;
};

// Where a function starts, by what the code object says of it.
struct FunctionStart {
  std::string name;
  unsigned wave_size;
  uint64_t size = 0;  // 0 reaches to the next function.
};

std::map<uint64_t, FunctionStart> FindStarts(const CodeObject& object) {
  // Nothing records a callee's wave size, but it is that of its callers.
  const unsigned wave_size =
      object.kernels.empty() ? object.target->wave_size : object.kernels[0].descriptor.wave_size();
  std::map<uint64_t, FunctionStart> starts;
  for (const Symbol& symbol : object.symbols) {
    if (symbol.kind != SymbolKind::kFunction) continue;
    starts.insert({symbol.offset, {symbol.name, wave_size, symbol.size}});
  }
  for (const Kernel& kernel : object.kernels) {
    FunctionStart& start = starts[kernel.entry_offset()];
    start.name = kernel.name;
    start.wave_size = kernel.descriptor.wave_size();
  }
  for (const Section& section : object.sections) {
    if (section.executable && !section.bytes.empty()) {
      starts.insert({section.offset, {section.name, wave_size}});
    }
  }
  return starts;
}

std::vector<Function> FindFunctions(const CodeObject& object) {
  const std::map<uint64_t, FunctionStart> starts = FindStarts(object);
  std::vector<Function> functions;
  for (const Section& section : object.sections) {
    if (!section.executable) continue;
    const uint64_t section_end = section.offset + section.bytes.size();
    const auto last = starts.lower_bound(section_end);
    for (auto it = starts.lower_bound(section.offset); it != last; ++it) {
      const auto& [offset, start] = *it;
      const uint64_t room = (std::next(it) == last ? section_end : std::next(it)->first) - offset;
      const auto code = std::span(section.bytes)
                            .subspan(offset - section.offset,
                                     start.size == 0 ? room : std::min(start.size, room));
      functions.push_back({start.name, start.wave_size, {code.begin(), code.end()}});
    }
  }
  return functions;
}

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
  Listing(const Target& code_target, std::vector<Function> functions)
      : wavejit_listing{}, target_(code_target), functions_(std::move(functions)) {
    for (const Function& function : functions_) {
      for (size_t offset = 0; offset < function.code.size();) offset += Add(function, offset);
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

wavejit_status wavejit_listing_from_text(const char* text, const char* target, uint32_t wave_size,
                                         const wavejit_listing** listing) {
  return wavejit::GuardNew(listing, [&]() -> wavejit::New<wavejit::Listing> {
    WAVEJIT_REQUIRE(text);
    WAVEJIT_REQUIRE(target);
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Target* found, wavejit::FindTarget(target));
    const unsigned lanes = wave_size == 0 ? found->wave_size : wave_size;
    if (lanes != found->wave_size && lanes != 64) {
      return absl::InvalidArgumentError(absl::StrCat(found->name, " has no wave size ", lanes));
    }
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
