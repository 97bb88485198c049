#include <fstream>
#include <set>
#include <string>

#include "absl/strings/str_split.h"
#include "test/catch.h"
#include "test/instructions/mnemonics.h"
#include "test/instructions/selection.h"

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

std::set<Meaning> ExecutedByCases() {
  std::set<Meaning> executed;
  for (const auto& [stem, cases] : ReadCaseFiles(WAVEJIT_CASE_DIRECTORY)) {
    for (const std::vector<Case>& targets : ByName(ValueOf(cases))) {
      for (const Case& test : Select(targets)) {
        INFO(stem << ": " << test.name);
        const PreparedCase prepared(test);
        const Outcome outcome = Execute(prepared, std::nullopt);
        if (outcome.fault && outcome.fault->kind != FaultKind::kTrap) continue;
        executed.merge(MeaningsAt(prepared, outcome.stepped));
      }
    }
  }
  return executed;
}

TEST_CASE("each instruction that LLVM knows has a case or is listed as unsupported", "[coverage]") {
  static const std::set<Meaning> executed = ExecutedByCases();
  const char* name =
      GENERATE("gfx1100", "gfx1151", "gfx1201", "gfx1250", "gfx90a", "gfx942", "gfx950");
  const Target& target = *ValueOf(FindTarget(name));
  const pcode::Generation& generation = *ValueOf(pcode::EmbeddedGeneration(target.generation));
  const std::set<std::string> matrix = ListedFor(target, "../matrix/instructions.txt");
  std::set<std::string> wrongly_listed = ListedFor(target, "unsupported.txt");
  std::vector<std::string> undeclared;
  std::vector<std::string> without_a_case;
  for (const std::string& mnemonic : MnemonicsKnownToLlvm(target, generation)) {
    const pcode::Definition* definition = generation.Find(mnemonic);
    if (definition == nullptr) {
      if (wrongly_listed.erase(mnemonic) == 0) undeclared.push_back(mnemonic);
    } else if (!executed.contains(MeaningOf(*definition)) && !matrix.contains(mnemonic)) {
      without_a_case.push_back(mnemonic);
    }
  }
  CAPTURE(target.name, undeclared, wrongly_listed, without_a_case);
  CHECK(undeclared.size() + wrongly_listed.size() + without_a_case.size() == 0);
}

}  // namespace
}  // namespace wavejit
