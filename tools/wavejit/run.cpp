#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <set>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "tools/wavejit/argument.h"
#include "tools/wavejit/code_flags.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/interrupt.h"
#include "tools/wavejit/launch_file.h"
#include "tools/wavejit/output_files.h"
#include "tools/wavejit/parameters.h"
#include "tools/wavejit/progress_bar.h"
#include "tools/wavejit/report.h"

namespace wavejit::cli {
namespace {

constexpr uint32_t kMaxRepeats = 10'000'000;

constexpr const char* kRunNotes = R"(

A .launch file from 'wavejit exec --capture' takes the place of the code, the grid and the arguments.
Any other FILE needs --groups and --block.

Examples:
  wavejit run saxpy.cl --groups 4 --block 256 \
      --arg f32:2 --arg in:x.npy --arg inout:y.npy:result.npy --arg u32:1000
  wavejit run saxpy-0123456789ab.launch --repeat 10 --save 2:f32:1000:result.npy

Exit status: 0 done, 1 the kernel faulted or passed --max-instructions, 2 bad usage or input,
3 a check found something. After a failure, no output file has changed.)";

class RunCommand : public Command {
 public:
  Usage Declare() override {
    return {
        "run", "Run one kernel on files and scalars, or replay a .launch file",
        code_.Around(checks_.After({
            {"--groups", "X[,Y,Z]", "Workgroups in the grid",
             Noting("--groups", StoreExtent(launch_.groups, launch_.dimensions))},
            {"--block", "X[,Y,Z]", "Work-items in each workgroup",
             Noting("--block", StoreExtent(launch_.block, launch_.dimensions))},
            {"--cluster", "X[,Y,Z]", "Workgroups in each cluster. Default: the kernel's metadata",
             Noting("--cluster", StoreExtent(launch_.cluster, launch_.dimensions))},
            {"--lds", "BYTES", "Dynamic LDS for each workgroup",
             Noting("--lds", StoreNumber(launch_.lds_bytes, 0))},
            {"--arg", "SPEC", "One for each kernel argument, in order; see below",
             Noting("--arg", StoreEach(specs_)), Occurs::kAnyNumber},
            {"--save", "WHERE:TYPE:COUNT:PATH",
             "Write out a replay's memory, from an argument's number or a 0x address",
             StoreEach(saves_), Occurs::kAnyNumber},
            {"--threads", "N", "Host threads. Default: one for each core, or 1 for a replay",
             StoreNumber(launch_.threads, 1, kMaxThreads)},
            {"--tier", "1|2|auto", "How code is compiled. Default: auto", StoreTier(launch_.tier)},
            MatrixOption(launch_.matrix),
            {"--repeat", "N", "Run N times, restoring memory before each run",
             StoreNumber(repeat_, 1, kMaxRepeats)},
            {"--json", "PATH", "Write counts and times; - is standard output",
             StoreText(json_path_)},
            {"--max-instructions", "N", "Stop a run after N wave instructions",
             StoreNumber(launch_.max_instructions, 1)},
        })),
        absl::StrCat("SPEC is one of:\n", ArgumentForms(), kRunNotes)};
  }

  absl::Status Execute() override { return IsLaunchPath(code_.path) ? RunReplay() : RunKernel(); }

 private:
  Store Noting(const char* option, const Store& store) {
    return [this, option, store](const std::string& value) {
      shape_options_.insert(option);
      return store(value);
    };
  }

  absl::Status RunKernel() {
    for (const char* option : {"--groups", "--block"}) {
      if (!shape_options_.contains(option))
        return BadInput(option, " is required\nSee 'wavejit run --help'.");
    }
    if (!saves_.empty()) return BadInput("--save is for a .launch file; use --arg out or inout");
    const Code code = code_.Load();
    const Device device(code.info().target);
    const Module module(device, code);
    const Kernel kernel(module, code_.kernel);
    const std::string name = kernel.info().name;
    if (*kernel.info().obstacle != '\0') {
      return BadInput("cannot launch kernel ", name, ": ", kernel.info().obstacle);
    }
    WAVEJIT_RETURN_IF_ERROR(Within("kernel " + name, LoadArguments(device, kernel.info())));
    WAVEJIT_RETURN_IF_ERROR(Within("kernel " + name, PlanReports()));
    std::vector<wavejit_argument> arguments(arguments_.size());
    std::ranges::transform(arguments_, arguments.begin(), &Argument::ForLaunch);

    const CancelOnSignal cancel_on_signal(control_);
    try {
      Repeat(name, [&] {
        if (!run_seconds_.empty()) {
          std::ranges::for_each(arguments_, &Argument::Restore);
          module.Reset();
        }
        return kernel.Launch(launch_, arguments);
      });
    } catch (const Error& error) {
      const bool is_about_arguments =
          error.status() == WAVEJIT_ERROR_INPUT && absl::StrContains(error.what(), "argument");
      if (!is_about_arguments || kernel.info().parameter_count == 0) throw;
      return BadInput(error.what(), "\n  Its arguments are:", DescribeParameters(kernel.info()));
    }
    return Conclude(
        {code.info().target, name, wave_instructions_, run_seconds_, module.statistics()});
  }

  absl::Status RunReplay() {
    if (!shape_options_.empty()) {
      return BadInput(code_.path,
                      ": a captured launch has its own grid and arguments, so it takes no ",
                      *shape_options_.begin());
    }
    WAVEJIT_ASSIGN_OR_RETURN(const Replay replay, OpenReplay(code_));
    for (const std::string& spec : saves_) {
      const absl::StatusOr<OutputFiles::Content> content = ParseSave(replay, spec);
      WAVEJIT_RETURN_IF_ERROR(
          Within("--save " + spec, content.ok() ? outputs_.Plan(content->path) : content.status()));
      contents_.push_back(*content);
    }
    WAVEJIT_RETURN_IF_ERROR(PlanReports());

    const CancelOnSignal cancel_on_signal(control_);
    const wavejit_replay_info& info = replay.info();
    std::string difference;
    Repeat(info.kernel, [&] {
      const wavejit_launch_result result = replay.Run(launch_);
      if (difference.empty()) difference = DescribeDifference(replay);
      return result;
    });
    if (!difference.empty()) std::cerr << "wavejit: warning: " << difference << '\n';
    return Conclude({info.target, info.kernel, wave_instructions_, run_seconds_,
                     replay.statistics(), difference.empty()});
  }

  // Reads the inputs, and checks the outputs' paths so that a long run is not lost to a typo.
  absl::Status LoadArguments(const Device& device, const wavejit_kernel_info& kernel) {
    for (const std::string& spec : specs_) {
      const size_t index = arguments_.size();
      const std::string place = absl::StrCat("argument ", index, " (--arg ", spec, ")");
      absl::StatusOr<Argument> argument = Argument::Load(device, spec);
      if (!argument.ok()) return Within(place, argument.status());
      if (std::optional<OutputFiles::Content> content = argument->Output()) {
        WAVEJIT_RETURN_IF_ERROR(Within(place, outputs_.Plan(content->path)));
        contents_.push_back(*std::move(content));
      }
      if (specs_.size() == kernel.parameter_count) {
        const wavejit_parameter_info& parameter = *kernel.parameters[index];
        WAVEJIT_RETURN_IF_ERROR(Within(place, CheckType(parameter, argument->TypeFor(parameter))));
      }
      if (repeat_ > 1) argument->Remember();
      arguments_.push_back(*std::move(argument));
    }
    return absl::OkStatus();
  }

  absl::Status PlanReports() {
    if (!json_path_.empty()) WAVEJIT_RETURN_IF_ERROR(Within("--json", outputs_.Plan(json_path_)));
    WAVEJIT_ASSIGN_OR_RETURN(launch_.checker, checks_.Start(outputs_));
    return absl::OkStatus();
  }

  void Repeat(const std::string& kernel, const std::function<wavejit_launch_result()>& launch) {
    const absl::Cleanup also_after_a_fault = [&] { checks_.PrintFindings(); };
    launch_.control = &control_;
    launch_.private_memory = true;
    launch_.print = [this](const char* text) {
      (outputs_.uses_standard_output() ? std::cerr : std::cout) << text << std::flush;
    };
    ProgressBar progress(kernel, control_, repeat_);
    for (uint32_t run = 0; run < repeat_; ++run) {
      progress.StartRun(run);
      const wavejit_launch_result result = launch();
      wave_instructions_ = result.wave_instructions;
      run_seconds_.push_back(result.run_seconds);
    }
  }

  absl::Status Conclude(const Report& report) {
    if (!json_path_.empty()) contents_.push_back({json_path_, report.Json(checks_)});
    checks_.AddProfile(contents_);
    WAVEJIT_RETURN_IF_ERROR(Within("kernel " + report.kernel, OutputFiles::Write(contents_)));
    if (isatty(STDERR_FILENO) != 0) std::cerr << report.Summary() << '\n';
    return checks_.Verdict();
  }

  CodeFlags code_;
  CheckFlags checks_;
  LaunchOptions launch_;
  std::set<std::string> shape_options_;  // Those given of the options that a replay lacks.
  std::vector<std::string> specs_;
  std::vector<std::string> saves_;
  uint32_t repeat_ = 1;
  std::string json_path_;

  Control control_;
  std::vector<Argument> arguments_;
  OutputFiles outputs_;
  std::vector<OutputFiles::Content> contents_;
  uint64_t wave_instructions_ = 0;
  std::vector<double> run_seconds_;
};

}  // namespace

std::unique_ptr<Command> NewRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace wavejit::cli
