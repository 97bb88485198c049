#include "runtime/device/driver.h"

#include <sys/ioctl.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "absl/strings/str_format.h"
#include "lib/support/status_macros.h"
#include "runtime/device/drm.h"

namespace wavejit::device {
namespace {

constexpr uint32_t kMaxQueues = DeviceMemory::kDoorbellBytes / sizeof(uint64_t);
constexpr uint32_t kSmallestRing = 256;
constexpr uint64_t kApertureBytes = uint64_t{1} << 32;

template <typename T>
T& As(void* argument) {
  return *static_cast<T*>(argument);
}

}  // namespace

Driver::Driver(const std::string& folder, Settings settings, const Model& model,
               std::unique_ptr<DeviceMemory> memory)
    : settings_(std::move(settings)),
      model_(model),
      memory_(std::move(memory)),
      ledger_(folder),
      launcher_(*model.target, settings_, memory_->space(), events_, ledger_) {}

absl::StatusOr<Driver*> Driver::Create(const std::string& folder) {
  WAVEJIT_ASSIGN_OR_RETURN(Settings settings, Settings::Read(folder));
  WAVEJIT_ASSIGN_OR_RETURN(const Model* model, FindModel(settings.target));
  WAVEJIT_ASSIGN_OR_RETURN(auto memory, DeviceMemory::Create(*model, settings.gpus));
  if (const std::optional<std::string> runtime = RuntimeLacking(*model->target)) {
    Warn(absl::StrFormat("the ROCm runtime %s does not support %s, and will find no GPU", *runtime,
                         model->target->name));
  }
  return new Driver(folder, std::move(settings), *model, std::move(memory));
}

std::optional<unsigned> Driver::IndexOf(uint32_t gpu_id) const {
  const unsigned index = gpu_id - GpuId(0);
  return index < settings_.gpus ? std::optional(index) : std::nullopt;
}

// As in the kernel, a caller's struct may be shorter or longer than the driver's.
int Driver::Ioctl(unsigned long request, void* argument) {
  if (argument == nullptr && _IOC_SIZE(request) != 0) return EFAULT;
  if (_IOC_TYPE(request) == 'd') return RenderIoctl(model_, request, argument);
  std::array<uint64_t, 16> copy = {};
  const size_t size = std::min<size_t>(_IOC_SIZE(request), sizeof copy);
  std::copy_n(static_cast<char*>(argument), size, reinterpret_cast<char*>(copy.data()));
  const std::optional<int> error = KfdIoctl(_IOC_NR(request), copy.data());
  if (!error) {
    Warn(absl::StrFormat("the KFD ioctl %#04x (%#x) is not supported", _IOC_NR(request), request));
    return ENOTTY;
  }
  if ((_IOC_DIR(request) & _IOC_READ) != 0) std::memcpy(argument, copy.data(), size);
  return *error;
}

std::optional<int> Driver::KfdIoctl(unsigned number, void* argument) {
  switch (number) {
    case kfd::kGetVersion:
      As<kfd::Version>(argument) = {1, 14};
      return 0;
    // The emulator owns scratch and traps, and has neither caches nor compute units to set up.
    case kfd::kAcquireVm:
    case kfd::kSetMemoryPolicy:
    case kfd::kSetScratchBackingVa:
    case kfd::kSetTrapHandler:
    case kfd::kSetCuMask:
    case kfd::kRuntimeEnable:
      return 0;
    // After a fault the runtime tries these for its own report. A driver may lack either.
    case kfd::kSvm:
    case kfd::kDebugTrap:
      return EPERM;
    case kfd::kGetTileConfig:
      As<kfd::TileConfig>(argument).tile_count = As<kfd::TileConfig>(argument).macro_tile_count = 0;
      return 0;
    case kfd::kSetXnackMode:
      return std::exchange(As<int32_t>(argument), 0) > 0 ? EPERM : 0;
    case kfd::kGetClockCounters: {
      const uint64_t ticks = GpuTicks();
      As<kfd::ClockCounters>(argument) = {ticks, 10 * ticks, 10 * ticks, 1'000'000'000};
      return 0;
    }
    case kfd::kGetProcessApertures:
      return GetApertures(As<kfd::GetApertures>(argument));

    case kfd::kAvailableMemory: {
      auto& request = As<kfd::AvailableMemory>(argument);
      const std::optional<unsigned> gpu = IndexOf(request.gpu_id);
      if (gpu) request.bytes = memory_->Available(*gpu);
      return gpu ? 0 : EINVAL;
    }
    case kfd::kAllocMemory: {
      auto& request = As<kfd::AllocMemory>(argument);
      const std::optional<unsigned> gpu = IndexOf(request.gpu_id);
      return gpu ? AllocateMemory(request, *gpu) : EINVAL;
    }
    case kfd::kFreeMemory:
      return FreeMemory(As<uint64_t>(argument));
    case kfd::kMapMemory:
    case kfd::kUnmapMemory:
      return MapMemory(As<kfd::MapMemory>(argument), number == kfd::kMapMemory);

    case kfd::kCreateEvent:
      return CreateEvent(As<kfd::CreateEvent>(argument));
    case kfd::kDestroyEvent:
      return events_.Destroy(As<uint32_t>(argument));
    case kfd::kSetEvent:
      return events_.Set(As<uint32_t>(argument));
    case kfd::kResetEvent:
      return events_.Reset(As<uint32_t>(argument));
    case kfd::kWaitEvents:
      processor_.Wake();  // It is probably waiting for a packet that it has just written.
      return events_.Wait(As<kfd::WaitEvents>(argument));

    case kfd::kCreateQueue:
      return CreateQueue(As<kfd::CreateQueue>(argument));
    case kfd::kUpdateQueue:
      return UpdateQueue(As<kfd::UpdateQueue>(argument));
    case kfd::kDestroyQueue:
      return DestroyQueue(As<uint32_t>(argument));
    default:
      return std::nullopt;
  }
}

int Driver::GetApertures(kfd::GetApertures& request) const {
  if (request.count != 0 && request.apertures == nullptr) return EFAULT;
  const uint32_t room = std::min<uint32_t>(request.count, settings_.gpus);
  for (unsigned gpu = 0; gpu < room; ++gpu) {
    request.apertures[gpu] = {kLdsAperture,     kLdsAperture + kApertureBytes - 1,
                              kScratchAperture, kScratchAperture + kApertureBytes - 1,
                              0x10000,          (uint64_t{1} << 47) - 1,
                              GpuId(gpu)};
  }
  request.count = request.count == 0 ? settings_.gpus : room;
  return 0;
}

int Driver::MapMemory(kfd::MapMemory& request, bool mapped) {
  if (request.count == 0 || request.gpu_ids == nullptr) return EINVAL;
  for (; request.succeeded < request.count; ++request.succeeded) {
    const std::optional<unsigned> gpu = IndexOf(request.gpu_ids[request.succeeded]);
    if (const int error = gpu ? memory_->SetMapped(request.handle, *gpu, mapped) : EINVAL) {
      return error;
    }
  }
  return 0;
}

int Driver::AllocateMemory(kfd::AllocMemory& request, unsigned gpu) {
  if (const int error = memory_->Allocate(request, gpu)) return error;
  if ((settings_.checking.checks & check::kUninit) != 0 && (request.flags & kfd::kVram) != 0) {
    const std::span<uint8_t> bytes = memory_->BytesOf(request.handle);
    std::fill_n(reinterpret_cast<uint32_t*>(bytes.data()), bytes.size() / 4,
                check::kUnwrittenDword);
  }
  return 0;
}

int Driver::FreeMemory(uint64_t handle) {
  const std::scoped_lock lock(mutex_);
  if (handle == mailbox_handle_) events_.UseMailboxes({});
  return memory_->Free(handle);
}

int Driver::CreateEvent(kfd::CreateEvent& request) {
  const std::scoped_lock lock(mutex_);
  if (request.page != 0) {
    const std::span<uint8_t> page = memory_->BytesOf(request.page);
    if (page.empty()) return EINVAL;
    mailbox_handle_ = request.page;
    events_.UseMailboxes(page);
  }
  return events_.Create(request);
}

int Driver::CreateQueue(kfd::CreateQueue& request) {
  const std::optional<unsigned> index = IndexOf(request.gpu_id);
  if (!index || !std::has_single_bit(request.ring_bytes) || request.ring_bytes < kSmallestRing) {
    return EINVAL;
  }
  if (request.type > kfd::kSdmaXgmi) {
    Warn(absl::StrFormat("the queue type %d is not supported", request.type));
    return EINVAL;
  }
  const std::scoped_lock lock(mutex_);
  uint32_t id = 0;
  while (queue_ids_.contains(id)) ++id;
  if (id == kMaxQueues) return ENOMEM;
  request.doorbell_offset = DeviceMemory::DoorbellOffset(*index) + sizeof(uint64_t) * id;
  try {
    const Ring ring = {
        request.ring,
        request.ring_bytes,
        reinterpret_cast<uint8_t*>(memory_->At<uint64_t>(request.ring, request.ring_bytes / 8)),
        request.read_pointer,
        std::atomic_ref(*memory_->At<uint64_t>(request.read_pointer)),
        std::atomic_ref(*memory_->At<uint64_t>(request.write_pointer)),
        std::atomic_ref(*reinterpret_cast<uint64_t*>(memory_->AtOffset(request.doorbell_offset)))};
    // An AQL doorbell holds the index of the last packet.
    ring.doorbell = request.type == kfd::kAql ? UINT64_MAX : 0;
    const auto make = request.type == kfd::kAql   ? NewAqlQueue
                      : request.type == kfd::kPm4 ? NewPm4Queue
                                                  : NewSdmaQueue;
    processor_.Add(id, make({model_, *index, *memory_, events_, launcher_, ledger_}, ring));
  } catch (const BadAddress& error) {
    Warn(std::string("cannot create a queue: ") + error.what());
    return EFAULT;
  }
  queue_ids_.insert(request.queue_id = id);
  return 0;
}

int Driver::UpdateQueue(const kfd::UpdateQueue& request) {
  const std::shared_ptr<Queue> queue = processor_.Find(request.queue_id);
  if (queue == nullptr) return EINVAL;
  const bool active = (request.percentage & 0xff) != 0 && request.ring != 0;
  if (active && request.ring != queue->ring.address) {
    Warn("moving a queue's ring is not supported");
    return EINVAL;
  }
  queue->suspended = !active;
  return 0;
}

int Driver::DestroyQueue(uint32_t id) {
  if (!processor_.Remove(id)) return EINVAL;
  const std::scoped_lock lock(mutex_);
  queue_ids_.erase(id);
  return 0;
}

}  // namespace wavejit::device
