#include "test/instructions/selection.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <tuple>

#include "test/catch.h"

namespace wavejit {
namespace {

const Disassembler& DisassemblerFor(const Target& target, unsigned wave_size) {
  static std::map<std::pair<const Target*, unsigned>, Disassembler> made;
  return made.try_emplace({&target, wave_size}, target, wave_size).first->second;
}

std::string Matrix() {
  const char* variable = std::getenv("WAVEJIT_TEST_MATRIX");
  return variable == nullptr ? "" : variable;
}

std::string Flatten(const std::vector<Value>& values) {
  std::string text;
  for (const Value& value : values) text += value.key + value.text + Flatten(value.items) + ",";
  return text;
}

std::set<uint64_t> EveryDword(const PreparedCase& test) {
  std::set<uint64_t> offsets;
  for (uint64_t offset = 0; offset < test.code.size(); offset += 4) offsets.insert(offset);
  return offsets;
}

}  // namespace

Meaning MeaningOf(const pcode::Definition& definition) {
  return {definition.decl, definition.name};
}

std::set<Meaning> MeaningsAt(const PreparedCase& test, const std::set<uint64_t>& offsets) {
  const pcode::Generation& generation = *ValueOf(pcode::EmbeddedGeneration(test.target.generation));
  const Disassembler& disassembler = DisassemblerFor(test.target, test.before.wave_size);
  std::set<Meaning> meanings;
  uint64_t end = 0;
  for (const uint64_t offset : offsets) {
    if (offset < end) continue;
    const auto decoded = disassembler.Decode(std::span(test.code).subspan(offset), 0);
    if (!decoded) continue;
    end = offset + decoded->size;
    for (const std::string& mnemonic : {decoded->Mnemonic(), decoded->SecondMnemonic()}) {
      if (const auto* definition = generation.Find(mnemonic))
        meanings.insert(MeaningOf(*definition));
    }
  }
  return meanings;
}

std::vector<Case> Select(std::vector<Case> targets) {
  const std::string matrix = Matrix();
  if (matrix == "full") return targets;
  if (matrix.starts_with("gfx")) {
    std::erase_if(targets, [&](const Case& test) { return test.target != matrix; });
    return targets;
  }
  // Different cases start from different targets.
  const std::string& name = targets.front().name;
  const size_t salt = std::accumulate(name.begin(), name.end(), matrix.size());
  std::ranges::rotate(targets, targets.begin() + static_cast<int>(salt % targets.size()));
  if (matrix == "quick") return {targets.front()};

  std::set<std::tuple<std::vector<uint8_t>, unsigned, std::set<Meaning>, std::string>> seen;
  std::vector<Case> chosen;
  for (const Case& test : targets) {
    INFO(test.target << ": " << test.assembly);
    const PreparedCase prepared(test);
    if (seen.emplace(prepared.code, prepared.before.wave_size,
                     MeaningsAt(prepared, EveryDword(prepared)), Flatten(test.out))
            .second) {
      chosen.push_back(test);
    }
  }
  return chosen;
}

Ways WaysFor(const Case& test, bool is_first) {
  if (Matrix() != "quick") return {.patterns = true, .regions = is_first || Matrix() == "full"};
  const bool is_odd = test.name.size() % 2 != 0;
  return {.patterns = is_odd, .regions = !is_odd};
}

std::vector<std::vector<Case>> ByName(const std::vector<Case>& cases) {
  std::vector<std::vector<Case>> groups;
  for (const Case& test : cases) {
    if (groups.empty() || groups.back().front().name != test.name) groups.emplace_back();
    groups.back().push_back(test);
  }
  return groups;
}

}  // namespace wavejit
