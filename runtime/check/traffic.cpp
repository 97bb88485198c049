#include "runtime/check/traffic.h"

#include <algorithm>

namespace wavejit::check {
namespace {

constexpr uint64_t kCacheLineBytes = 64;

// There are 32 banks of a dword each, and a cycle serves 128 bytes' worth of neighbouring lanes.
uint64_t CountBankConflicts(const Touch& touch) {
  const unsigned dwords = std::bit_ceil((touch.bytes + 3) / 4);
  const unsigned together = 32 / dwords;
  uint64_t extra = 0;
  for (unsigned first = 0; first < kMaxLanes; first += together) {
    std::array<uint64_t, 32> words;
    size_t count = 0;
    ForEachLane(touch.lanes & UINT64_MAX >> (64 - together) << first, [&](unsigned lane) {
      for (unsigned i = 0; 4 * i < touch.bytes; ++i) words[count++] = touch.AddressOf(lane) / 4 + i;
    });
    std::sort(words.begin(), words.begin() + count);
    std::array<uint8_t, 32> cycles = {};
    for (size_t i = 0; i < count; ++i)
      cycles[words[i] % 32] += i == 0 || words[i] != words[i - 1] ? 1 : 0;
    extra += std::max<unsigned>(std::ranges::max(cycles), 1) - 1;
  }
  return extra;
}

void CountCacheLines(const Touch& touch, ProfileRow& row) {
  std::array<uint64_t, kMaxLanes> starts;
  size_t count = 0;
  ForEachLane(touch.lanes, [&](unsigned lane) { starts[count++] = touch.AddressOf(lane); });
  std::sort(starts.begin(), starts.begin() + count);
  uint64_t distinct_bytes = 0;
  uint64_t end = 0;
  uint64_t end_line = 0;
  for (const uint64_t start : std::span(starts).first(count)) {
    distinct_bytes += start + touch.bytes - std::max(start, end);
    end = start + touch.bytes;
    const uint64_t first_line = std::max(start / kCacheLineBytes, end_line);
    end_line = (end + kCacheLineBytes - 1) / kCacheLineBytes;
    row.cache_lines += end_line - first_line;
  }
  row.fewest_cache_lines += (distinct_bytes + kCacheLineBytes - 1) / kCacheLineBytes;
}

}  // namespace

void CountTraffic(const Touch& touch, ProfileRow& row) {
  const uint64_t bytes = uint64_t{touch.bytes} * std::popcount(touch.lanes);
  if (touch.is_lds) {
    row.lds_bytes += bytes;
    row.bank_conflicts += CountBankConflicts(touch);
    return;
  }
  if (touch.access != Access::kStore) row.bytes_read += bytes;
  if (touch.access != Access::kLoad) row.bytes_written += bytes;
  CountCacheLines(touch, row);
}

}  // namespace wavejit::check
