#include "test/instructions/case.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <regex>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "lib/isa/target.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace wavejit {
namespace {

Value ToValue(llvm::yaml::Node* node) {
  Value value;
  if (auto* scalar = llvm::dyn_cast_or_null<llvm::yaml::ScalarNode>(node)) {
    llvm::SmallString<64> storage;
    value.text = scalar->getValue(storage).str();
  } else if (auto* block = llvm::dyn_cast_or_null<llvm::yaml::BlockScalarNode>(node)) {
    value.text = block->getValue().str();
  } else if (auto* list = llvm::dyn_cast_or_null<llvm::yaml::SequenceNode>(node)) {
    value.is_list = true;
    for (llvm::yaml::Node& item : *list) value.items.push_back(ToValue(&item));
  } else if (auto* map = llvm::dyn_cast_or_null<llvm::yaml::MappingNode>(node)) {
    value.is_map = true;
    for (llvm::yaml::KeyValueNode& entry : *map) {
      std::string key = ToValue(entry.getKey()).text;
      value.items.push_back(ToValue(entry.getValue()));
      value.items.back().key = std::move(key);
    }
  }
  return value;
}

absl::Status CheckKeys(const Value& map, std::initializer_list<std::string_view> known) {
  for (const Value& item : map.items) {
    if (std::ranges::find(known, item.key) == known.end()) {
      return absl::InvalidArgumentError(absl::StrCat("unknown key '", item.key, "'"));
    }
  }
  return absl::OkStatus();
}

Value Get(const Value& map, std::string_view key, const Value& otherwise = {}) {
  const Value* found = map.Find(key);
  return found != nullptr ? *found : otherwise;
}

absl::StatusOr<uint32_t> Count(const Value& value) {
  uint32_t count = 0;
  if (absl::SimpleAtoi(value.text, &count)) return count;
  return absl::InvalidArgumentError(absl::StrCat("'", value.key, "' is not a number"));
}

std::string Respelled(std::string assembly, const Value& respell, const std::string& target) {
  for (const Value& rules : respell.items) {
    if (!absl::StrContains(rules.key, target)) continue;
    for (const Value& rule : rules.items) {
      assembly = std::regex_replace(assembly, std::regex(rule.key), rule.text);
    }
  }
  return assembly;
}

// The state for every target, then the state for this one.
std::vector<Value> StateFor(const Value& state, const std::string& target) {
  std::vector<Value> items = state.items;
  std::erase_if(items, [](const Value& item) { return item.is_map; });
  for (const Value& item : Get(state, target).items) items.push_back(item);
  return items;
}

absl::Status AddCase(const Value& file, const Value& entry, std::vector<Case>& cases) {
  WAVEJIT_RETURN_IF_ERROR(CheckKeys(entry, {"name", "asm", "source", "targets", "also_on", "not_on",
                                            "wave", "in", "out", "fault", "ulps"}));
  Value targets = Get(entry, "targets", Get(file, "targets"));
  for (const Value& target : Get(entry, "also_on").items) targets.items.push_back(target);
  for (const Value& target : Get(entry, "not_on").items) {
    std::erase_if(targets.items, [&](const Value& item) { return item.text == target.text; });
  }
  const Value out = Get(entry, "out");
  Case test{.name = Get(entry, "name").text,
            .assembly = Get(entry, "asm").text,
            .in = Get(entry, "in").items,
            .fault = Get(entry, "fault").text};
  if (test.name.empty() || test.assembly.empty() || targets.items.empty() ||
      Get(entry, "source", Get(file, "source")).text.empty()) {
    return absl::InvalidArgumentError("a case needs a name, asm, a source and a list of targets");
  }
  for (const Value& item : out.items) {
    if (item.is_map && std::ranges::count(targets.items, item.key, &Value::text) == 0) {
      return absl::InvalidArgumentError(absl::StrCat(item.key, " is not among the targets"));
    }
  }
  if (const Value* wave = entry.Find("wave")) {
    WAVEJIT_ASSIGN_OR_RETURN(test.wave_size, Count(*wave));
  }
  if (const Value* ulps = entry.Find("ulps")) {
    WAVEJIT_ASSIGN_OR_RETURN(test.ulps, Count(*ulps));
  }
  for (const Value& target : targets.items) {
    WAVEJIT_ASSIGN_OR_RETURN(const Target* found, FindTarget(target.text));
    if (test.wave_size > found->widest_wave()) continue;
    test.target = target.text;
    test.assembly = Respelled(Get(entry, "asm").text, Get(file, "respell"), target.text);
    test.out = StateFor(out, target.text);
    cases.push_back(test);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Case>> ReadCases(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return absl::NotFoundError(buffer.getError().message());
  llvm::SourceMgr sources;
  llvm::yaml::Stream stream((*buffer)->getMemBufferRef(), sources);
  const Value file = ToValue(stream.begin()->getRoot());
  if (stream.failed()) return absl::InvalidArgumentError("the file is not valid YAML");
  WAVEJIT_RETURN_IF_ERROR(CheckKeys(file, {"version", "source", "targets", "respell", "cases"}));
  if (Get(file, "version").text != "1") return absl::InvalidArgumentError("version must be 1");

  std::vector<Case> cases;
  for (const Value& entry : Get(file, "cases").items) {
    if (const absl::Status status = AddCase(file, entry, cases); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(Get(entry, "name").text, ": ", status.message()));
    }
  }
  if (cases.empty()) return absl::InvalidArgumentError("the file has no cases");
  return cases;
}

}  // namespace

const Value* Value::Find(std::string_view wanted) const {
  const auto found = std::ranges::find(items, wanted, &Value::key);
  return found == items.end() ? nullptr : &*found;
}

std::map<std::string, absl::StatusOr<std::vector<Case>>> ReadCaseFiles(
    const std::string& directory) {
  std::map<std::string, absl::StatusOr<std::vector<Case>>> files;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(directory)) {
    if (path.extension() == ".yaml") files.emplace(path.stem(), ReadCases(path));
  }
  return files;
}

}  // namespace wavejit
