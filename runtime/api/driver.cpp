#include "wavejit/driver.h"

#include <atomic>
#include <bit>
#include <cerrno>
#include <filesystem>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "jit/engine/code_cache.h"
#include "lib/support/host_fault.h"
#include "runtime/api/boundary.h"
#include "runtime/api/checker.h"
#include "runtime/api/choices.h"
#include "runtime/api/device_files.h"
#include "runtime/capture/recorder.h"
#include "runtime/device/kfd/topology.h"

namespace wavejit {
namespace {

// A child has none of the driver's threads or mappings, so it starts again.
struct Process {
  std::mutex mutex;
  std::atomic<DeviceFiles*> files = nullptr;
  InChild forget{[this] { files = nullptr; }};
};

Process& TheProcess() {
  static Process& process = *new Process;
  return process;
}

check::Heap* WatchedHeap() {
  DeviceFiles* files = TheProcess().files;
  const bool checks =
      files != nullptr && (files->device.settings.checking.checks & check::kMemory) != 0;
  return checks ? &files->device.heap : nullptr;
}

// Where the code cache is off or cannot be written, Mesa makes a folder that ends with the command.
void LinkMesaCache(const std::filesystem::path& folder) {
  const std::string cache = jit::CacheFolder();
  if (cache.empty()) return;
  std::error_code error;
  const std::filesystem::path kept = std::filesystem::absolute(cache, error) / "mesa";
  std::filesystem::create_directories(kept, error);
  if (!error) std::filesystem::create_directory_symlink(kept, folder / "mesa", error);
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
  LinkMesaCache(folder);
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

int wavejit_driver_open(const char* folder, const char* path, int flags) {
  const wavejit_status status = wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(folder);
    WAVEJIT_REQUIRE(path);
    wavejit::Process& process = wavejit::TheProcess();
    const std::scoped_lock lock(process.mutex);
    if (process.files == nullptr) {
      WAVEJIT_ASSIGN_OR_RETURN(auto* device, wavejit::device::Device::Create(folder));
      process.files = new wavejit::DeviceFiles(*device);
    }
    return absl::OkStatus();
  });
  if (status == WAVEJIT_OK) return wavejit::TheProcess().files.load()->Open(path, flags);
  wavejit::device::Warn(absl::StrCat("cannot open the GPU: ", wavejit_last_error()));
  errno = ENODEV;
  return -1;
}

// It is outside Guard, since a fork must not wait for a thread that waits for an event.
int wavejit_driver_ioctl(int descriptor, unsigned long request, void* argument, int* handled) {
  wavejit::DeviceFiles* files = wavejit::TheProcess().files;
  std::optional<int> error;
  try {
    if (files != nullptr) error = files->Ioctl(descriptor, request, argument);
  } catch (const std::exception& exception) {
    wavejit::device::Warn(absl::StrCat("an ioctl failed: ", exception.what()));
    error = ENOMEM;
  }
  if (handled != nullptr) *handled = error ? 1 : 0;
  if (error != 0) errno = error.value_or(ENOTTY);
  return error == 0 ? 0 : -1;
}

int wavejit_driver_describe(int descriptor, struct stat* status) {
  const wavejit::DeviceFiles* files = wavejit::TheProcess().files;
  return files != nullptr && files->Describe(descriptor, *status) ? 1 : 0;
}

void* wavejit_driver_mmap(void* address, size_t size, int protection, int flags, int descriptor,
                          int64_t offset) {
  const wavejit::DeviceFiles* files = wavejit::TheProcess().files;
  return files == nullptr
             ? wavejit::device::MapUnseen(address, size, protection, flags, descriptor, offset)
             : files->Map(address, size, protection, flags, descriptor, offset);
}

// Only the runtime's calls count, since an allocator's may come from inside the driver.
void wavejit_driver_unmapping(const void* caller, const void* address, size_t size) {
  wavejit::DeviceFiles* files = wavejit::TheProcess().files;
  if (files != nullptr && files->device.runtime_code.Holds(caller))
    files->kfd.svm().Forget(reinterpret_cast<uintptr_t>(address), size);
}

int wavejit_driver_await(const int64_t* value, uint32_t condition, int64_t wanted,
                         uint64_t nanoseconds) {
  wavejit::DeviceFiles* files = wavejit::TheProcess().files;
  const std::chrono::nanoseconds timeout(std::min<uint64_t>(nanoseconds, INT64_MAX));
  const auto& word = *reinterpret_cast<const std::atomic<int64_t>*>(value);
  return files == nullptr || files->device.processor.Await({word, condition, wanted}, timeout) ? 1
                                                                                               : 0;
}

void wavejit_driver_yield(const void* caller) {
  wavejit::DeviceFiles* files = wavejit::TheProcess().files;
  if (files != nullptr && files->device.runtime_code.Holds(caller))
    files->device.processor.GiveWay();
}

size_t wavejit_driver_block_size(const void* block, size_t size) {
  const wavejit::check::Heap* heap = wavejit::WatchedHeap();
  if (heap == nullptr) return size;
  return block == nullptr ? wavejit::check::Heap::Padded(size)
                          : heap->SizeInRuntime(std::bit_cast<uint64_t>(block), size);
}

void wavejit_driver_allocated(const void* block, size_t size) {
  if (auto* heap = wavejit::WatchedHeap()) heap->Add(std::bit_cast<uint64_t>(block), size);
}

void* wavejit_driver_freeing(void* block) {
  auto* heap = wavejit::WatchedHeap();
  return heap == nullptr ? block
                         : std::bit_cast<void*>(heap->Retire(std::bit_cast<uint64_t>(block)));
}

int wavejit_driver_sigaction(int signal, const struct sigaction* action, struct sigaction* old) {
  if (signal == SIGSEGV || signal == SIGBUS) {
    return wavejit::SetProgramFaultAction(signal, action, old);
  }
  errno = EINVAL;
  return -1;
}
