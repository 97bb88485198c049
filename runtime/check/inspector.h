#pragma once

#include "runtime/check/findings.h"
#include "runtime/check/listener.h"
#include "runtime/check/options.h"
#include "runtime/check/report.h"
#include "runtime/exec/executor.h"

namespace wavejit::check {

// Launches under the checks, the profile and the trace that are on, and adds to the report.
absl::StatusOr<LaunchResult> Inspect(Executor& executor, const Program& program,
                                     const Dispatch& dispatch, LaunchOptions launch,
                                     const Options& options, const Wording& wording, Report& report,
                                     Listener* listener = nullptr);

absl::Status Validate(const Options& options);

}  // namespace wavejit::check
