// Makes a Catch2 test of each case in the YAML files beside it.

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "test/catch.h"
#include "test/instructions/selection.h"

namespace wavejit {
namespace {

void CheckFault(const std::string& expected, const std::optional<Fault>& fault) {
  const std::map<std::string, FaultKind> kinds = {{"memory", FaultKind::kMemory},
                                                  {"undecodable", FaultKind::kUndecodable},
                                                  {"unsupported", FaultKind::kUnsupported},
                                                  {"trap", FaultKind::kTrap}};
  REQUIRE(kinds.contains(expected));
  REQUIRE(fault.has_value());
  INFO(fault->Message());
  REQUIRE(fault->kind == kinds.at(expected));
}

void RunCase(const Case& test, Ways ways) {
  INFO(test.target << ": " << test.assembly);
  const PreparedCase prepared(test);
  CaseState after = prepared.before;
  REQUIRE(after.Apply(test.out, test.ulps) == absl::OkStatus());

  std::optional<Outcome> first;
  for (const auto& [way, tier] : {std::pair<const char*, std::optional<Tier>>{"single steps", {}},
                                  {"tier 1", Tier::kPatterns},
                                  {"tier 2", Tier::kRegions}}) {
    if (!(tier == Tier::kRegions ? ways.regions : ways.patterns)) continue;
    INFO("by " << way);
    const Outcome outcome = Execute(prepared, tier);
    if (!test.fault.empty()) {
      CheckFault(test.fault, outcome.fault);
      continue;
    }
    if (outcome.fault) FAIL(outcome.fault->Message());
    // Only the first way has the case's tolerance: the others must agree with it to the bit.
    const std::string differences = Differences(first ? first->state : after, outcome.state);
    if (!differences.empty()) FAIL(differences);
    if (!first) first = outcome;
    REQUIRE(outcome.instructions == first->instructions);
  }
}

class CaseInvoker : public Catch::ITestInvoker {
 public:
  explicit CaseInvoker(absl::StatusOr<std::vector<Case>> targets) : targets_(std::move(targets)) {}
  void invoke() const override {
    const std::vector<Case> chosen = Select(ValueOf(targets_));
    for (const Case& test : chosen) RunCase(test, WaysFor(test, &test == chosen.data()));
  }

 private:
  absl::StatusOr<std::vector<Case>> targets_;
};

void Register(const std::string& name, absl::StatusOr<std::vector<Case>> test) {
  // A plain pointer in Catch2 v2 and a smart one in v3; both take ownership.
  using Invoker = decltype(Catch::makeTestInvoker(std::declval<void (*)()>()));
  const Catch::AutoReg registration(static_cast<Invoker>(new CaseInvoker(std::move(test))),
                                    CATCH_INTERNAL_LINEINFO, "", {name, ""});
}

// A file that cannot be read becomes a test that fails.
bool RegisterAllCases() {
  for (const auto& [stem, cases] : ReadCaseFiles(WAVEJIT_CASE_DIRECTORY)) {
    if (!cases.ok()) {
      Register(stem, cases.status());
      continue;
    }
    for (const std::vector<Case>& targets : ByName(*cases)) {
      Register(absl::StrCat(stem, ": ", targets[0].name, " (", targets[0].target, ")"), targets);
    }
  }
  return true;
}

[[maybe_unused]] const bool kRegistered = RegisterAllCases();

}  // namespace
}  // namespace wavejit
