#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/status.h"
#include "runtime/check/suppressions.h"

namespace wavejit::check {

// One wave's execution of one instruction.
struct Occurrence {
  std::string role;    // As in "write".
  int64_t offset = 0;  // Of the instruction, from the kernel's entry.
  std::string instruction;
  std::string source;
  std::vector<int64_t> workgroup;
  int64_t wave = 0;
  std::optional<int64_t> lane;
};

struct Finding {
  std::string check;
  std::string kernel;
  std::string cause;
  std::string location;  // A register, or memory with its offset.
  std::vector<Occurrence> accesses;
  uint64_t count = 1;  // Those that differ only in wave or location are merged into the first.
};

struct ProfileRow {
  std::string kernel;
  int64_t offset = 0;
  std::string instruction;
  std::string source;
  std::string unit;
  uint64_t count = 0;
  uint64_t lanes = 0;  // Summed over the executions of a vector instruction, and likewise the next.
  uint64_t active_lanes = 0;
  uint64_t bank_conflicts = 0;  // Extra LDS cycles.
  uint64_t bytes_read = 0;      // Of global memory, and likewise the next. An atomic does both.
  uint64_t bytes_written = 0;
  uint64_t lds_bytes = 0;
  uint64_t scratch_bytes = 0;
  uint64_t cache_lines = 0;         // That each vector access to global memory reached.
  uint64_t fewest_cache_lines = 0;  // That could have held its bytes.
  std::string folder;               // Where the relative paths of `source` start.

  void Add(const ProfileRow& other);
};

// What launches have shown.
class Report {
 public:
  void Suppress(Suppressions known) { known_ = std::move(known); }
  bool IsSuppressed(const Finding& finding) const { return known_.Covers(finding); }
  void Add(Finding finding);
  void Add(const ProfileRow& row);
  // Adds what another report's Json gave.
  absl::Status Merge(const std::string& text);

  bool IsEmpty() const { return findings_.empty() && profile_.empty(); }
  size_t finding_count() const { return findings_.size(); }
  std::string FindingsText() const;
  // The rows of each kernel, by offset.
  std::vector<std::vector<ProfileRow>> Profiles() const;
  // One line.
  std::string Json() const;

 private:
  Suppressions known_;
  std::vector<Finding> findings_;
  std::map<std::tuple<std::string, std::string, std::vector<int64_t>>, size_t> places_;
  std::map<std::pair<std::string, int64_t>, ProfileRow> profile_;
};

// A JSON string, whatever the bytes.
std::string Quoted(const std::string& text);
// As in "entry+0x1c".
std::string DescribeOffset(int64_t offset);
std::string Describe(const Finding& finding);

}  // namespace wavejit::check
