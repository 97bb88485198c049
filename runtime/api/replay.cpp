#include "runtime/api/replay.h"

#include "llvm/Support/MathExtras.h"
#include "runtime/api/choices.h"
#include "runtime/device/model.h"

namespace {

// Waves that wait for each other run a count that varies, so the limit is far above the original's.
constexpr uint64_t kLimitFactor = 16;
constexpr uint64_t kLimitMargin = 100'000'000;

}  // namespace

wavejit_replay::wavejit_replay(std::unique_ptr<wavejit::capture::Replay> opened)
    : launch(std::move(opened)) {
  const wavejit::capture::Description& described = launch->description();
  for (const auto& each : described.arguments) {
    arguments.Add({each.name.c_str(), each.type.c_str(), each.is_buffer ? 1U : 0U,
                   static_cast<uint32_t>(each.size), each.value});
  }
  for (const auto& [address, size] : described.saved) saved.Add({address, size});
  for (const auto& [address, size] : described.written) written.Add({address, size});
  const wavejit::Dispatch& dispatch = launch->dispatch();
  info = {.target = described.target.c_str(),
          .kernel = described.kernel.c_str(),
          .lds_bytes = dispatch.lds_bytes,
          .wave_size = dispatch.state.wave_size,
          .argument_count = arguments.size(),
          .arguments = arguments.data(),
          .saved_count = saved.size(),
          .saved = saved.data(),
          .written_count = written.size(),
          .written = written.data(),
          .wave_instructions = described.wave_instructions,
          .fault = described.fault.c_str()};
  for (size_t i = 0; i < 3; ++i) {
    info.block[i] = dispatch.block[i];
    info.groups[i] = (dispatch.grid[i] + dispatch.block[i] - 1) / dispatch.block[i];
  }
}

absl::StatusOr<wavejit::Runnable> wavejit_replay::Prepare(wavejit_launch_options& options,
                                                          wavejit::Dispatch& dispatch) {
  if (std::exchange(has_run, true)) WAVEJIT_RETURN_IF_ERROR(launch->Restore());
  const wavejit::capture::Description& described = launch->description();
  std::ranges::copy(info.groups, options.groups);
  options.threads = std::max(options.threads, 1U);
  if (options.max_instructions == 0) options.max_instructions = described.max_instructions;
  // A launch that waited for its program, or for another queue, would wait for ever.
  is_guarded = !has_ended && options.max_instructions == 0;
  if (is_guarded)
    options.max_instructions =
        llvm::SaturatingMultiplyAdd(info.wave_instructions, kLimitFactor, kLimitMargin);
  dispatch = launch->dispatch();
  WAVEJIT_ASSIGN_OR_RETURN(const uint32_t mode, wavejit::ModeForMatrices(options.matrix));
  dispatch.state.mode |= mode;
  dispatch.chip = wavejit::device::ChipOf(launch->program().target());
  return wavejit::Runnable{
      &executor,
      launch->program(),
      dispatch,
      totals,
      {described.kernel, [this](uint64_t address) { return launch->memory().Describe(address); },
       [this](uint64_t pc) { return launch->SourceOf(pc); },
       [this](uint64_t pc) { return launch->SourceFolderOf(pc); }, described.allows_copies},
      launch->memory(),
      {described.hostcall_buffer}};
}

absl::Status wavejit_replay::ErrorOf(wavejit::Fault fault) const {
  if (is_guarded && fault.kind == wavejit::FaultKind::kInstructionLimit) {
    absl::StrAppend(&fault.cause, "; the original ran ", info.wave_instructions,
                    ", so it may have waited for its program or for another kernel");
  }
  fault.kernel = info.kernel;
  fault.source = launch->SourceOf(fault.pc);
  return wavejit::FaultError(std::move(fault), std::nullopt);
}

absl::Status wavejit_replay::Run(wavejit_launch_options options, wavejit_launch_result* result) {
  const std::scoped_lock lock(running);
  wavejit::Dispatch dispatch;
  WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Runnable runnable, Prepare(options, dispatch));
  WAVEJIT_ASSIGN_OR_RETURN(auto fault, wavejit::RunLaunch(runnable, options, result));
  has_ended |= !fault;
  return fault ? ErrorOf(*std::move(fault)) : absl::OkStatus();
}

wavejit_status wavejit_replay_from_file(const char* path, wavejit_replay** replay) {
  return wavejit::GuardNew(replay, [&]() -> wavejit::New<wavejit_replay> {
    WAVEJIT_REQUIRE(path);
    WAVEJIT_ASSIGN_OR_RETURN(auto opened, wavejit::capture::Replay::Open(path));
    return std::make_unique<wavejit_replay>(std::move(opened));
  });
}

void wavejit_replay_destroy(wavejit_replay* replay) {
  const wavejit::ForkFence fence;
  if (replay != nullptr) replay->self.reset();
}

wavejit_status wavejit_replay_get_info(const wavejit_replay* replay,
                                       const wavejit_replay_info** info) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(replay);
    WAVEJIT_REQUIRE(info);
    *info = &replay->info;
    return absl::OkStatus();
  });
}

wavejit_status wavejit_replay_run(wavejit_replay* replay, const wavejit_launch_options* options,
                                  wavejit_launch_result* result) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(replay);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));
    return replay->Run(known, result);
  });
}

wavejit_status wavejit_replay_compare(wavejit_replay* replay, uint64_t* pages, uint64_t* first) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(replay);
    WAVEJIT_REQUIRE(pages);
    WAVEJIT_REQUIRE(first);
    const std::scoped_lock lock(replay->running);
    const std::vector<uint64_t> differing = replay->launch->DifferingPages();
    *pages = differing.size();
    *first = differing.empty() ? 0 : differing[0];
    return absl::OkStatus();
  });
}

wavejit_status wavejit_replay_get_memory(const wavejit_replay* replay, uint64_t address,
                                         uint64_t size, wavejit_memory* memory) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(replay);
    WAVEJIT_REQUIRE(memory);
    WAVEJIT_ASSIGN_OR_RETURN(const auto bytes, replay->launch->Saved({address, size}));
    *memory = {bytes.data(), address, size};
    return absl::OkStatus();
  });
}

wavejit_status wavejit_replay_get_statistics(const wavejit_replay* replay,
                                             const wavejit_statistics** statistics) {
  return wavejit::GuardNew(statistics, [&]() -> wavejit::New<wavejit::Statistics> {
    WAVEJIT_REQUIRE(replay);
    return std::make_unique<wavejit::Statistics>(replay->launch->program(), replay->totals);
  });
}
