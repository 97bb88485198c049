#pragma once

#include <optional>

#include "tools/wavejit/launch_file.h"
#include "tools/wavejit/launch_flags.h"
#include "tools/wavejit/report.h"

namespace wavejit::cli {

// What `run` and `debug` share: their options, the kernel or the replay, and the files to write.
class RunSetup {
 public:
  std::vector<Option> With(const std::vector<Option>& own);
  // Reads the inputs, and checks the outputs' paths so that a long run is not lost to a typo.
  absl::Status Load(const char* command);
  Report MakeReport(uint64_t wave_instructions, std::vector<double> run_seconds) const;
  absl::Status Write(const Report& report) const;

  LaunchFlags launch;
  CheckFlags checks;
  OutputFiles outputs;
  uint32_t repeat = 1;
  // After Load, one of these is there.
  std::optional<LoadedKernel> kernel;
  std::optional<Replay> replay;

 private:
  absl::Status LoadKernel(const char* command);
  absl::Status LoadReplay();
  absl::Status PlanReports();

  CodeFlags code_;
  std::vector<std::string> saves_;
  std::string json_path_;
  std::vector<OutputFiles::Content> contents_;
};

}  // namespace wavejit::cli
