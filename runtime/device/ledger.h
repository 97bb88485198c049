#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace wavejit::device {

// Writes one of wavejit's own messages to the program's standard error.
void Warn(const std::string& message);

// Tells `wavejit exec` what one process did, through a file of JSON lines in its folder. Each entry
// is written at once, since the process may die at any time. Thread-safe.
class Ledger {
 public:
  struct Totals {
    uint64_t launches = 0;
    uint64_t wave_instructions = 0;
    double run_seconds = 0;
    double compile_seconds = 0;
  };

  // The file shows that the GPU was opened.
  explicit Ledger(const std::string& folder);

  void AddLaunch(const std::string& kernel, const Totals& launch);
  // Adds {"key": "text"}.
  void AddText(const char* key, const std::string& text);
  // Adds {"key": json}.
  void AddJson(const char* key, const std::string& json);

 private:
  struct Row {
    uint64_t offset = 0;
    Totals totals;
  };

  void WriteAt(uint64_t offset, const std::string& text);

  std::string path_;
  std::mutex mutex_;
  uint64_t size_ = 0;
  std::map<std::string, Row> kernels_;
};

}  // namespace wavejit::device
