#include "tools/wavejit/run_setup.h"

#include "llvm/Demangle/Demangle.h"

namespace wavejit::cli {
namespace {

constexpr uint32_t kMaxRepeats = 10'000'000;

}  // namespace

std::vector<Option> RunSetup::With(const std::vector<Option>& own) {
  std::vector<Option> all = launch.Before({
      {"--save", "WHERE:TYPE:COUNT:PATH",
       "Write out a replay's memory, from an argument's number or a 0x address", StoreEach(saves_),
       Occurs::kAnyNumber},
      {"--threads", "N", "Host threads. Default: one for each core, or 1 for a replay",
       StoreNumber(launch.options.threads, 1, kMaxThreads)},
      {"--tier", "1|2|auto", "How code is compiled. Default: auto", StoreTier(launch.options.tier)},
      {"--repeat", "N", "Run N times, restoring memory before each run",
       StoreNumber(repeat, 1, kMaxRepeats)},
      {"--json", "PATH", "Write counts and times; - is standard output", StoreText(json_path_)},
  });
  all.insert(all.end(), own.begin(), own.end());
  return code_.Around(checks.After(all));
}

absl::Status RunSetup::LoadKernel(const char* command) {
  WAVEJIT_RETURN_IF_ERROR(launch.RequireGrid(command));
  if (!saves_.empty()) return BadInput("--save is for a .launch file; use --arg out or inout");
  LoadedKernel& loaded = kernel.emplace(code_);
  WAVEJIT_RETURN_IF_ERROR(loaded.CheckLaunchable());
  return loaded.AddArguments(launch.specs, [&](size_t index) -> absl::StatusOr<Argument> {
    WAVEJIT_ASSIGN_OR_RETURN(Argument argument, Argument::Load(loaded.device, launch.specs[index]));
    if (std::optional<OutputFiles::Content> content = argument.Output()) {
      WAVEJIT_RETURN_IF_ERROR(outputs.Plan(content->path));
      contents_.push_back(*std::move(content));
    }
    return argument;
  });
}

absl::Status RunSetup::LoadReplay() {
  if (!launch.given.empty()) {
    return BadInput(code_.path,
                    ": a captured launch has its own grid and arguments, so it takes no ",
                    *launch.given.begin());
  }
  WAVEJIT_ASSIGN_OR_RETURN(Replay opened, OpenReplay(code_));
  for (const std::string& spec : saves_) {
    const absl::StatusOr<OutputFiles::Content> content = ParseSave(opened, spec);
    WAVEJIT_RETURN_IF_ERROR(
        Within("--save " + spec, content.ok() ? outputs.Plan(content->path) : content.status()));
    contents_.push_back(*content);
  }
  replay = std::move(opened);
  return absl::OkStatus();
}

absl::Status RunSetup::PlanReports() {
  if (!json_path_.empty()) WAVEJIT_RETURN_IF_ERROR(Within("--json", outputs.Plan(json_path_)));
  WAVEJIT_ASSIGN_OR_RETURN(launch.options.checker, checks.Start(outputs));
  return absl::OkStatus();
}

absl::Status RunSetup::Load(const char* command) {
  WAVEJIT_RETURN_IF_ERROR(IsLaunchPath(code_.path) ? LoadReplay() : LoadKernel(command));
  launch.options.private_memory = true;
  return kernel ? Within("kernel " + kernel->name(), PlanReports()) : PlanReports();
}

Report RunSetup::MakeReport(uint64_t wave_instructions, std::vector<double> run_seconds) const {
  if (replay)
    return {replay->info().target, replay->info().kernel, wave_instructions, std::move(run_seconds),
            replay->statistics()};
  const LoadedKernel& loaded = kernel.value();  // NOLINT(bugprone-unchecked-optional-access)
  return {loaded.code.info().target, loaded.kernel.info().name, wave_instructions,
          std::move(run_seconds), loaded.module.statistics()};
}

absl::Status RunSetup::Write(const Report& report) const {
  std::vector<OutputFiles::Content> contents = contents_;
  if (!json_path_.empty()) contents.push_back({json_path_, report.Json(checks)});
  checks.AddProfile(contents);
  return Within("kernel " + llvm::demangle(report.kernel), OutputFiles::Write(contents));
}

}  // namespace wavejit::cli
