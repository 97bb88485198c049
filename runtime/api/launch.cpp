#include "runtime/api/launch.h"

#include <spdlog/spdlog.h>

#include <mutex>

#include "runtime/api/checker.h"
#include "runtime/api/choices.h"
#include "runtime/api/control.h"
#include "runtime/api/poll.h"
#include "runtime/api/staged_launch.h"

namespace wavejit {

absl::StatusOr<std::optional<Fault>> RunLaunch(const Runnable& launch,
                                               const wavejit_launch_options& given,
                                               wavejit_launch_result* result) {
  if (result != nullptr) WAVEJIT_RETURN_IF_ERROR(CheckStructSize(result->struct_size));
  LaunchOptions options = {.threads = given.threads, .private_memory = given.private_memory != 0};
  WAVEJIT_ASSIGN_OR_RETURN(options.tier, ToTier(given.tier));
  if (given.max_instructions != 0) options.max_instructions = given.max_instructions;
  options.poll = WrapPoll(given.poll, given.poll_context);
  if (given.control != nullptr) {
    WAVEJIT_ASSIGN_OR_RETURN(options.control,
                             given.control->Begin(launch.wording.kernel, given.groups));
  }
  Printer printer(launch.memory, launch.print_buffers, given);
  printer.Serve(options, /*is_prompt=*/launch.listener != nullptr);
  check::Report report;
  const auto run_waves = [&] {
    const ForkAllowed running;
    if (given.checker == nullptr)
      return launch.executor->Launch(launch.program, launch.dispatch, options);
    return check::Inspect(*launch.executor, launch.program, launch.dispatch, options,
                          given.checker->options, launch.wording, report, launch.listener);
  };
  WAVEJIT_ASSIGN_OR_RETURN(LaunchResult ran, run_waves());
  {
    const ForkAllowed printing;
    WAVEJIT_RETURN_IF_ERROR(printer.Finish(ran.fault ? &*ran.fault : nullptr));
  }
  if (given.checker != nullptr) {
    const std::scoped_lock lock(given.checker->mutex);
    if (!report.IsEmpty()) WAVEJIT_RETURN_IF_ERROR(given.checker->report.Merge(report.Json()));
    WAVEJIT_RETURN_IF_ERROR(given.checker->trace.Publish());
  }
  spdlog::info("kernel {}: {} wave instructions in {:.6f} s", launch.wording.kernel,
               ran.wave_instructions, ran.run_seconds);
  ++launch.totals.launches;
  launch.totals.wave_instructions += ran.wave_instructions;
  launch.totals.run_seconds += ran.run_seconds;
  if (result != nullptr) {
    WriteSized({.wave_instructions = ran.wave_instructions, .run_seconds = ran.run_seconds},
               *result);
  }
  return std::move(ran.fault);
}

Statistics::Statistics(const Program& translated, const LaunchTotals& totals)
    : wavejit_statistics{}, program(translated.statistics()) {
  for (const std::string& name : program.approximate) names.push_back(name.c_str());
  launches = totals.launches;
  wave_instructions = totals.wave_instructions;
  patterns = program.patterns;
  decode_seconds = program.decode_seconds;
  compile_seconds = program.compile_seconds;
  run_seconds = totals.run_seconds;
  approximate_count = names.size();
  approximate = names.data();
}

}  // namespace wavejit

wavejit_status wavejit_launch(const wavejit_kernel* kernel, const wavejit_launch_options* options,
                              const wavejit_argument* arguments, size_t argument_count,
                              wavejit_launch_result* result) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(kernel);
    WAVEJIT_REQUIRE(options);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));

    wavejit::LoadedModule& module = *kernel->module;
    const std::scoped_lock lock(module.device->running);
    wavejit::StagedLaunch staged(*kernel);
    WAVEJIT_RETURN_IF_ERROR(staged.Stage(known, arguments, argument_count));
    WAVEJIT_ASSIGN_OR_RETURN(const auto fault, wavejit::RunLaunch(staged.ToRun(), known, result));
    return fault ? staged.ErrorOf(*fault) : absl::OkStatus();
  });
}

wavejit_status wavejit_control_create(wavejit_control** control) {
  return wavejit::GuardNew(control, []() -> wavejit::New<wavejit_control> {
    return std::make_unique<wavejit_control>();
  });
}

void wavejit_control_destroy(wavejit_control* control) { delete control; }

wavejit_status wavejit_control_cancel(wavejit_control* control) {
  if (control == nullptr) {
    return wavejit::Guard([] { return absl::InvalidArgumentError("'control' is null"); });
  }
  // Outside Guard, whose lock a signal handler must not take.
  control->launch.cancel = true;
  return WAVEJIT_OK;
}

wavejit_status wavejit_control_get_progress(const wavejit_control* control, uint64_t* finished,
                                            uint64_t* total) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(control);
    WAVEJIT_REQUIRE(finished);
    WAVEJIT_REQUIRE(total);
    *total = control->total_groups;
    *finished = std::min(control->launch.finished_groups.load(), *total);
    return absl::OkStatus();
  });
}
