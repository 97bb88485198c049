#include "runtime/device/ledger.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "absl/strings/str_format.h"
#include "runtime/check/report.h"

namespace wavejit::device {

using check::Quoted;

void Warn(const std::string& message) {
  const std::string line = "wavejit: " + message + "\n";
  std::ignore = write(STDERR_FILENO, line.data(), line.size());
}

Ledger::Ledger(const std::string& folder) : path_(folder + "/ledger-XXXXXX") {
  close(mkstemp(path_.data()));
}

// It keeps no descriptor, which the program might close or replace.
void Ledger::WriteAt(uint64_t offset, const std::string& text) {
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (offset + text.size() > limit.rlim_cur) {
    Warn("the report is cut short by `ulimit -f`");
    return;
  }
  const int file = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (pwrite(file, text.data(), text.size(), static_cast<off_t>(offset)) < 0) {
    Warn("cannot write " + path_);
  }
  close(file);
  size_ = std::max(size_, offset + text.size());
}

void Ledger::AddLaunch(const std::string& kernel, const Totals& launch) {
  const std::scoped_lock lock(mutex_);
  auto& [offset, totals] = kernels_.try_emplace(kernel, Row{size_}).first->second;
  totals.launches += launch.launches;
  totals.wave_instructions += launch.wave_instructions;
  totals.run_seconds += launch.run_seconds;
  totals.compile_seconds += launch.compile_seconds;
  // The widths are fixed, so that a kernel keeps its line.
  WriteAt(offset, absl::StrFormat(R"({"launches":%20d,"wave_instructions":%20d,)"
                                  R"("run_seconds":%20.9f,"compile_seconds":%20.9f,"kernel":%s})"
                                  "\n",
                                  totals.launches, totals.wave_instructions, totals.run_seconds,
                                  totals.compile_seconds, Quoted(kernel)));
}

void Ledger::AddText(const char* key, const std::string& text) { AddJson(key, Quoted(text)); }

void Ledger::AddJson(const char* key, const std::string& json) {
  const std::scoped_lock lock(mutex_);
  WriteAt(size_, absl::StrFormat("{\"%s\":%s}\n", key, json));
}

}  // namespace wavejit::device
