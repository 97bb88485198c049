#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

// Native code on disk, shared between processes. An entry appears whole or not at all, and one that
// is damaged counts as missing. Any failure only costs time. Thread-safe.
namespace wavejit::jit {

// Names an entry by `description`, this build and the host.
std::string CacheKey(std::string_view description);
std::optional<std::string> ReadCache(const std::string& key);
void WriteCache(const std::string& key, std::string_view bytes);

// Empty if the cache is off.
std::string CacheFolder();

struct CacheSummary {
  std::string folder;
  uint64_t entries = 0;
  uint64_t bytes = 0;
  uint64_t limit_bytes = 0;
};

absl::StatusOr<CacheSummary> SummarizeCache();
// Removes the entries and nothing else.
absl::Status ClearCache();

}  // namespace wavejit::jit
