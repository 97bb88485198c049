#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "lib/support/whole_file.h"
#include "runtime/check/findings.h"
#include "runtime/check/options.h"
#include "runtime/check/step.h"

namespace wavejit::check {

// A new trace. An older file of its name stays until this is published, and for good if a write has
// failed by then.
class TraceFile {
 public:
  // Sets the options' `trace_file`, if they ask for a trace.
  absl::Status Open(Options& options);
  absl::Status Publish();

 private:
  std::optional<WholeFile> file_;
  bool was_published_ = false;
};

// Adds one launch to a trace file, which other threads and processes may be adding to. The file is
// whole after each write.
class Trace {
 public:
  Trace(const Options& options, TraceFilter filter, const Dispatch& dispatch,
        const Wording& wording);

  bool Wants(const jit::Facts& facts) const;
  void BeginTurn(const Step& step);
  // After the instruction, with what it wrote.
  void Add(const Step& step);
  void EndTurn(const Step& step, Stop stop);
  absl::Status Finish();

 private:
  void AddSlice(const std::string& name, uint64_t track, double start, const std::string& details);
  void AddSource(uint64_t pc);
  void Flush();

  const Options& options_;
  const TraceFilter filter_;
  const Dispatch& dispatch_;
  const Wording& wording_;
  absl::flat_hash_map<uint64_t, std::string> sources_;  // By PC.
  std::string last_source_;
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
