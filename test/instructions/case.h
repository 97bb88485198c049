#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit {

// A YAML value: text, a list, or a map, whose items have keys.
struct Value {
  std::string key;
  std::string text;
  std::vector<Value> items;
  bool is_list = false;
  bool is_map = false;

  const Value* Find(std::string_view wanted) const;
};

// One case on one target; README.md gives the format.
struct Case {
  std::string name;
  std::string target;
  std::string assembly;
  std::optional<unsigned> wave_size;
  std::vector<Value> in;
  std::vector<Value> out;
  std::string fault;
  uint32_t ulps = 0;
};

// The cases of each YAML file in the directory, by the file's stem.
std::map<std::string, absl::StatusOr<std::vector<Case>>> ReadCaseFiles(
    const std::string& directory);

}  // namespace wavejit
