#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "runtime/exec/executor.h"

struct wavejit_control {
  // Starts counting the workgroups of a launch, unless it is cancelled already.
  absl::StatusOr<wavejit::LaunchControl*> Begin(const std::string& kernel,
                                                std::span<const uint32_t, 3> groups) {
    if (launch.cancel) {
      return absl::CancelledError("kernel " + kernel + " was cancelled before it started");
    }
    launch.finished_groups = 0;
    total_groups = uint64_t{groups[0]} * groups[1] * groups[2];
    return &launch;
  }

  wavejit::LaunchControl launch;
  std::atomic<uint64_t> total_groups = 0;
};
