#include "wavejit/driver.h"

#include <atomic>
#include <cerrno>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "runtime/api/boundary.h"
#include "runtime/api/checker.h"
#include "runtime/api/choices.h"
#include "runtime/capture/recorder.h"
#include "runtime/device/driver.h"
#include "runtime/device/topology.h"

namespace wavejit {
namespace {

// A child has none of the driver's threads or mappings, so it starts again.
struct Process {
  std::mutex mutex;
  std::atomic<device::Driver*> driver = nullptr;
  InChild forget{[this] { driver = nullptr; }};
};

Process& TheProcess() {
  static Process& process = *new Process;
  return process;
}

absl::Status Prepare(const char* folder, const wavejit_driver_options& options) {
  WAVEJIT_REQUIRE(options.target);
  WAVEJIT_ASSIGN_OR_RETURN(const device::Model* model, device::FindModel(options.target));
  if (options.gpus > device::kMaxGpus) {
    return absl::InvalidArgumentError(absl::StrCat("the limit is ", device::kMaxGpus, " GPUs"));
  }
  WAVEJIT_ASSIGN_OR_RETURN(const Tier tier, ToTier(options.tier));
  WAVEJIT_ASSIGN_OR_RETURN(const uint32_t mode, ModeForMatrices(options.matrix));
  device::Settings settings = {
      .target = options.target,
      .gpus = std::max(options.gpus, 1U),
      .threads = options.threads,
      .tier = static_cast<uint64_t>(tier),
      .added_mode = mode,
      .max_instructions = options.max_instructions,
      .summarizes = options.summarizes != 0,
      .checking = options.checker == nullptr ? check::Options() : options.checker->options};
  if (options.capture_folder != nullptr) {
    WAVEJIT_ASSIGN_OR_RETURN(settings.capture_folder,
                             capture::PrepareFolder(options.capture_folder));
    if (options.capture_kernel != nullptr) settings.capture_kernel = options.capture_kernel;
  }
  WAVEJIT_RETURN_IF_ERROR(settings.Write(folder));
  return device::WriteTopology(folder, *model, settings.gpus);
}

}  // namespace
}  // namespace wavejit

wavejit_status wavejit_driver_prepare(const char* folder, const wavejit_driver_options* options) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(folder);
    WAVEJIT_REQUIRE(options);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));
    return wavejit::Prepare(folder, known);
  });
}

int wavejit_driver_open(const char* folder, int flags) {
  const wavejit_status status = wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(folder);
    wavejit::Process& process = wavejit::TheProcess();
    const std::scoped_lock lock(process.mutex);
    if (process.driver == nullptr) {
      WAVEJIT_ASSIGN_OR_RETURN(process.driver, wavejit::device::Driver::Create(folder));
    }
    return absl::OkStatus();
  });
  if (status == WAVEJIT_OK) return wavejit::TheProcess().driver.load()->memory().Open(flags);
  wavejit::device::Warn(absl::StrCat("cannot open the GPU: ", wavejit_last_error()));
  errno = ENODEV;
  return -1;
}

// It is outside Guard, since a fork must not wait for a thread that waits for an event.
int wavejit_driver_ioctl(int descriptor, unsigned long request, void* argument, int* handled) {
  wavejit::device::Driver* driver = wavejit::TheProcess().driver;
  const bool is_ours = driver != nullptr && driver->memory().IsOurs(descriptor);
  if (handled != nullptr) *handled = is_ours ? 1 : 0;
  int error = ENOTTY;
  try {
    if (is_ours) error = driver->Ioctl(request, argument);
  } catch (const std::exception& exception) {
    wavejit::device::Warn(absl::StrCat("an ioctl failed: ", exception.what()));
    error = ENOMEM;
  }
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

int wavejit_driver_await(const int64_t* value, uint32_t condition, int64_t wanted,
                         uint64_t nanoseconds) {
  wavejit::device::Driver* driver = wavejit::TheProcess().driver;
  const std::chrono::nanoseconds timeout(std::min<uint64_t>(nanoseconds, INT64_MAX));
  const auto& word = *reinterpret_cast<const std::atomic<int64_t>*>(value);
  return driver == nullptr || driver->Await({word, condition, wanted}, timeout) ? 1 : 0;
}

void wavejit_driver_yield(const void* caller) {
  if (wavejit::device::Driver* driver = wavejit::TheProcess().driver) driver->Yield(caller);
}
