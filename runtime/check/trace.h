#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "runtime/check/options.h"
#include "runtime/check/step.h"

namespace wavejit::check {

// Adds one launch to a trace file, which other threads and processes may be adding to. The file is
// whole after each write.
class Trace {
 public:
  // Empties the file.
  static absl::Status Start(const std::string& path);

  Trace(std::string path, TraceFilter filter, const Dispatch& dispatch);

  bool Wants(const jit::Facts& facts) const;
  void BeginTurn(const Step& step);
  // After the instruction, with what it wrote.
  void Add(const Step& step);
  void EndTurn(const Step& step, Stop stop);
  absl::Status Finish();

 private:
  void AddSlice(const std::string& name, uint64_t track, double start, const std::string& details);
  void Flush();

  const std::string path_;
  const TraceFilter filter_;
  const Dispatch& dispatch_;
  const bool is_timeline_;
  const double launch_start_;
  double turn_start_ = 0;
  int64_t turn_fuel_ = 0;
  bool wants_wave_ = false;
  unsigned named_tracks_ = 0;
  std::string pending_;
  absl::Status status_;
};

}  // namespace wavejit::check
