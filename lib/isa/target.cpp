#include "lib/isa/target.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/Support/JSON.h"
#include "specs/embedded.h"

namespace wavejit {
namespace {

std::vector<std::string> Strings(const llvm::json::Object& row, llvm::StringRef key) {
  std::vector<std::string> strings;
  for (const llvm::json::Value& value : *row.getArray(key)) {
    strings.push_back(value.getAsString().value_or("").str());
  }
  return strings;
}

Features ReadFeatures(const llvm::json::Object& row) {
  static const auto& members = *new std::map<std::string, bool Features::*>{
      {"agprs", &Features::agprs},
      {"architected_scratch", &Features::architected_scratch},
      {"async_lds_stores", &Features::async_lds_stores},
      {"clusters", &Features::clusters},
      {"group_ids_in_ttmp", &Features::group_ids_in_ttmp},
      {"ieee_mode", &Features::ieee_mode},
      {"m0_is_s124", &Features::m0_is_s124},
      {"memory_scopes", &Features::memory_scopes},
      {"named_barriers", &Features::named_barriers},
      {"preload_prologue", &Features::preload_prologue},
      {"sdwa", &Features::sdwa},
      {"shared_dual_sources", &Features::shared_dual_sources},
      {"short_lds_counter", &Features::short_lds_counter},
      {"split_barrier", &Features::split_barrier},
      {"split_wait_counters", &Features::split_wait_counters},
      {"sramecc", &Features::sramecc},
      {"true16", &Features::true16},
      {"unordered_loads", &Features::unordered_loads},
      {"vgpr_banks", &Features::vgpr_banks},
      {"vgpr_granule_16", &Features::vgpr_granule_16},
      {"wave64", &Features::wave64},
      {"wave_index_in_group_info", &Features::wave_index_in_group_info},
      {"whole_lds_reads", &Features::whole_lds_reads},
      {"wide_user_sgpr_count", &Features::wide_user_sgpr_count},
  };
  Features features;
  // A misspelt name throws, so that no test can pass with it.
  for (const std::string& name : Strings(row, "features")) features.*members.at(name) = true;
  return features;
}

std::vector<Target> ReadTargets() {
  const auto file = std::ranges::find(EmbeddedSpecs(), "specs/targets.json", &SpecFile::path);
  const llvm::json::Value rows = llvm::cantFail(llvm::json::parse(file->text));
  std::vector<Target> targets;
  for (const llvm::json::Value& value : *rows.getAsArray()) {
    const llvm::json::Object& row = *value.getAsObject();
    const auto number = [&](llvm::StringRef key) {
      return static_cast<uint32_t>(row.getInteger(key).value_or(0));
    };
    for (const std::string& name : Strings(row, "names")) {
      targets.push_back({name, row.getString("generation").value_or("").str(), number("wave_size"),
                         number("vector_registers"), number("lds_bytes"), number("lds_granule"),
                         ReadFeatures(row)});
    }
  }
  return targets;
}

}  // namespace

absl::Status Target::CheckWaveSize(unsigned lanes) const {
  if (lanes == wave_size || lanes == widest_wave()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(name, " has no wave", lanes));
}

std::string Target::VectorName(unsigned number) const {
  if (number < kFirstAgpr || !features.agprs) return absl::StrCat("v", number);
  return absl::StrCat("a", number - kFirstAgpr);
}

std::span<const Target> AllTargets() {
  static const auto* const targets = new std::vector<Target>(ReadTargets());
  return *targets;
}

absl::StatusOr<const Target*> FindTarget(std::string_view name) {
  std::string supported;
  for (const Target& target : AllTargets()) {
    if (target.name == name.substr(0, name.find(':'))) return &target;
    absl::StrAppend(&supported, supported.empty() ? "" : ", ", target.name);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("unknown target '", std::string(name), "'; supported: ", supported));
}

}  // namespace wavejit
