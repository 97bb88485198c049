#include <spdlog/spdlog.h>

#include <mutex>

#include "lib/api/boundary.h"
#include "lib/api/checker.h"
#include "lib/api/control.h"
#include "lib/api/poll.h"
#include "lib/api/staged_launch.h"
#include "lib/api/tier.h"

namespace wavejit {
namespace {

absl::StatusOr<LaunchResult> Run(const StagedLaunch& staged, const wavejit_launch_options& given) {
  LaunchOptions options = {.threads = given.threads, .private_memory = given.private_memory != 0};
  WAVEJIT_ASSIGN_OR_RETURN(options.tier, ToTier(given.tier));
  if (given.max_instructions != 0) options.max_instructions = given.max_instructions;
  options.poll = WrapPoll(given.poll, given.poll_context);
  if (given.control != nullptr) {
    WAVEJIT_ASSIGN_OR_RETURN(options.control,
                             given.control->Begin(staged.dispatch().kernel, given.groups));
  }
  LoadedModule& module = staged.module();
  check::Report report;
  const auto run_waves = [&] {
    const ForkAllowed running;
    Executor& executor = module.device->executor;
    if (given.checker == nullptr)
      return executor.Launch(module.program, staged.dispatch(), options);
    const check::Wording wording = {staged.dispatch().kernel,
                                    [&](uint64_t address) { return staged.Describe(address); },
                                    [&](uint64_t pc) { return staged.SourceOf(pc); }};
    return check::Inspect(executor, module.program, staged.dispatch(), options,
                          given.checker->options, wording, report);
  };
  WAVEJIT_ASSIGN_OR_RETURN(LaunchResult result, run_waves());
  if (!report.IsEmpty()) {
    const std::scoped_lock lock(given.checker->mutex);
    WAVEJIT_RETURN_IF_ERROR(given.checker->report.Merge(report.Json()));
  }
  spdlog::info("kernel {}: {} wave instructions in {:.6f} s", staged.dispatch().kernel,
               result.wave_instructions, result.run_seconds);
  ++module.launches;
  module.wave_instructions += result.wave_instructions;
  module.run_seconds += result.run_seconds;
  return result;
}

}  // namespace
}  // namespace wavejit

wavejit_status wavejit_launch(const wavejit_kernel* kernel, const wavejit_launch_options* options,
                              const wavejit_argument* arguments, size_t argument_count,
                              wavejit_launch_result* result) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(kernel);
    WAVEJIT_REQUIRE(options);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));
    if (result != nullptr) WAVEJIT_RETURN_IF_ERROR(wavejit::CheckStructSize(result->struct_size));

    const std::scoped_lock lock(kernel->module->device->running);
    wavejit::StagedLaunch staged(*kernel);
    WAVEJIT_RETURN_IF_ERROR(staged.Stage(known, arguments, argument_count));
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::LaunchResult ran, wavejit::Run(staged, known));
    if (result != nullptr) {
      wavejit::WriteSized(
          {.wave_instructions = ran.wave_instructions, .run_seconds = ran.run_seconds}, *result);
    }
    return ran.fault ? staged.ErrorOf(*ran.fault) : absl::OkStatus();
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
