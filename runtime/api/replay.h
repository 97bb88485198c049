#pragma once

#include "runtime/api/device.h"
#include "runtime/api/info_array.h"
#include "runtime/api/launch.h"
#include "runtime/capture/replay.h"
#include "wavejit/replay.h"

struct wavejit_replay {
  explicit wavejit_replay(std::unique_ptr<wavejit::capture::Replay> opened);
  absl::Status Run(wavejit_launch_options options, wavejit_launch_result* result);
  // Restores the memory, and completes the options. The result refers to `dispatch`.
  absl::StatusOr<wavejit::Runnable> Prepare(wavejit_launch_options& options,
                                            wavejit::Dispatch& dispatch);
  absl::Status ErrorOf(wavejit::Fault fault) const;

  std::unique_ptr<wavejit::capture::Replay> launch;
  wavejit::Executor executor{launch->memory()};
  wavejit::LaunchTotals totals;
  bool has_run = false;
  bool has_ended = false;
  bool is_guarded = false;  // Whether the last limit on instructions was ours.
  wavejit::RunningMutex running;
  wavejit::InChild unlock{[this] {
    std::construct_at(&running);
    launch->memory().UnlockAfterFork();
  }};

  wavejit::InfoArray<wavejit_replay_argument> arguments;
  wavejit::InfoArray<wavejit_replay_range> saved;
  wavejit::InfoArray<wavejit_replay_range> written;
  wavejit_replay_info info = {};
  std::shared_ptr<wavejit_replay> self;
};
