#include <fstream>
#include <set>
#include <string>

#include "absl/strings/str_split.h"
#include "test/catch.h"
#include "test/instructions/execute.h"
#include "test/instructions/mnemonics.h"

namespace wavejit {
namespace {

// Each line of the file has targets and mnemonics, and `#` starts a comment.
std::set<std::string> ListedFor(const Target& target, const std::string& relative_path) {
  std::ifstream file(WAVEJIT_CASE_DIRECTORY "/" + relative_path);
  REQUIRE(file.is_open());
  std::set<std::string> listed;
  for (std::string line; std::getline(file, line);) {
    std::set<std::string> words =
        absl::StrSplit(line.substr(0, line.find('#')), ' ', absl::SkipEmpty());
    if (!words.contains(target.name)) continue;
    std::erase_if(words, [](const std::string& word) { return word.starts_with("gfx"); });
    listed.merge(words);
  }
  return listed;
}

void AddExecuted(const Case& test, const Disassembler& disassembler,
                 std::set<std::string>& executed) {
  const PreparedCase prepared(test);
  const Outcome outcome = Execute(prepared, std::nullopt);
  if (outcome.fault && outcome.fault->kind != FaultKind::kTrap) return;
  for (const uint64_t offset : outcome.stepped) {
    if (const auto decoded = disassembler.Decode(std::span(prepared.code).subspan(offset), 0)) {
      executed.insert({decoded->Mnemonic(), decoded->SecondMnemonic()});
    }
  }
}

std::set<std::string> ExecutedByCases(const Target& target) {
  const Disassembler wave32(target, 32);
  const Disassembler wave64(target, 64);
  std::set<std::string> executed;
  for (const auto& [stem, cases] : ReadCaseFiles(WAVEJIT_CASE_DIRECTORY)) {
    for (const Case& test : ValueOf(cases)) {
      if (test.target != target.name) continue;
      INFO(stem << ": " << test.name);
      AddExecuted(test, test.wave_size.value_or(target.wave_size) == 32 ? wave32 : wave64,
                  executed);
    }
  }
  return executed;
}

TEST_CASE("each instruction that LLVM knows has a case or is listed as unsupported") {
  const Target& target = *ValueOf(FindTarget(GENERATE("gfx1100", "gfx1151", "gfx1201", "gfx90a", "gfx942", "gfx950")));
  const pcode::Generation& generation = *ValueOf(pcode::EmbeddedGeneration(target.generation));
  std::set<std::string> executed = ExecutedByCases(target);
  executed.merge(ListedFor(target, "../matrix/instructions.txt"));
  std::set<std::string> wrongly_listed = ListedFor(target, "unsupported.txt");
  std::vector<std::string> undeclared;
  std::vector<std::string> without_a_case;
  for (const std::string& mnemonic : MnemonicsKnownToLlvm(target, generation)) {
    if (generation.Find(mnemonic) == nullptr) {
      if (wrongly_listed.erase(mnemonic) == 0) undeclared.push_back(mnemonic);
    } else if (!executed.contains(mnemonic)) {
      without_a_case.push_back(mnemonic);
    }
  }
  CAPTURE(target.name, undeclared, wrongly_listed, without_a_case);
  CHECK(undeclared.size() + wrongly_listed.size() + without_a_case.size() == 0);
}

}  // namespace
}  // namespace wavejit
