#include "runtime/device/kfd/kfd.h"

#include <sys/ioctl.h>
#include <algorithm>
#include <bit>

#include "absl/strings/str_format.h"
#include "lib/machine/memory_port.h"

namespace wavejit::device {
namespace {

constexpr uint32_t kMaxQueues = BufferStore::kDoorbellBytes / sizeof(uint64_t);
constexpr uint32_t kSmallestRing = 256;
constexpr uint64_t kApertureBytes = uint64_t{1} << 32;

template <typename T>
T& As(void* argument) {
  return *static_cast<T*>(argument);
}

}  // namespace

int Kfd::Ioctl(unsigned long request, void* argument) {
  if (_IOC_NR(request) == _IOC_NR(AMDKFD_IOC_SVM))
    return svm_.Ioctl(As<kfd_ioctl_svm_args>(argument), _IOC_SIZE(request));
  if (const std::optional<int> error = Perform(_IOC_NR(request), argument)) return *error;
  Warn(absl::StrFormat("the KFD ioctl %#04x (%#x) is not supported", _IOC_NR(request), request));
  return ENOTTY;
}

std::optional<int> Kfd::Perform(unsigned number, void* argument) {
  switch (number) {
    case _IOC_NR(AMDKFD_IOC_GET_VERSION):
      As<kfd_ioctl_get_version_args>(argument) = {KFD_IOCTL_MAJOR_VERSION, kfd::kMinorVersion};
      return 0;
    // The emulator owns scratch and traps, and has neither caches nor compute units to set up.
    case _IOC_NR(AMDKFD_IOC_ACQUIRE_VM):
    case _IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY):
    case _IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA):
    case _IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER):
    case _IOC_NR(AMDKFD_IOC_SET_CU_MASK):
    case kfd::kRuntimeEnable:
      return 0;
    // After a fault the runtime tries this for its own report. A driver may lack it.
    case kfd::kDebugTrap:
      return EPERM;
    case _IOC_NR(AMDKFD_IOC_GET_TILE_CONFIG): {
      auto& request = As<kfd_ioctl_get_tile_config_args>(argument);
      request.num_tile_configs = request.num_macro_tile_configs = 0;
      return 0;
    }
    case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE):
      return std::exchange(As<kfd_ioctl_set_xnack_mode_args>(argument).xnack_enabled, 0) > 0 ? EPERM
                                                                                             : 0;
    case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS): {
      const uint64_t ticks = GpuTicks();
      As<kfd_ioctl_get_clock_counters_args>(argument) = {ticks, 10 * ticks, 10 * ticks,
                                                         1'000'000'000};
      return 0;
    }
    case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW):
      return GetApertures(As<kfd_ioctl_get_process_apertures_new_args>(argument));

    case kfd::kAvailableMemory: {
      auto& request = As<kfd::AvailableMemory>(argument);
      const std::optional<unsigned> gpu = GpuIndex(request.gpu_id, device_.gpus.size());
      if (gpu) request.bytes = device_.buffers->FreeBytes(*gpu, true);
      return gpu ? 0 : EINVAL;
    }
    case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU):
      return allocations_.Allocate(As<kfd_ioctl_alloc_memory_of_gpu_args>(argument));
    case _IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU):
      return FreeMemory(As<kfd_ioctl_free_memory_of_gpu_args>(argument).handle);
    case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU):
    case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU):
      return allocations_.SetMapped(As<kfd_ioctl_map_memory_to_gpu_args>(argument),
                                    number == _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU));
    case kfd::kExportDmaBuf:
      return allocations_.Export(As<kfd::ExportDmaBuf>(argument));
    case _IOC_NR(AMDKFD_IOC_GET_DMABUF_INFO):
      return allocations_.Describe(As<kfd_ioctl_get_dmabuf_info_args>(argument));
    case _IOC_NR(AMDKFD_IOC_IMPORT_DMABUF):
      return allocations_.Import(As<kfd_ioctl_import_dmabuf_args>(argument));
    case kfd::kExportIpcHandle:
      return allocations_.Export(As<kfd::ExportIpcHandle>(argument));
    case kfd::kImportIpcHandle:
      return allocations_.Import(As<kfd::ImportIpcHandle>(argument));

    case _IOC_NR(AMDKFD_IOC_CREATE_EVENT):
      return CreateEvent(As<kfd_ioctl_create_event_args>(argument));
    case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT):
      return events_.Destroy(As<kfd_ioctl_destroy_event_args>(argument).event_id);
    case _IOC_NR(AMDKFD_IOC_SET_EVENT):
      return events_.Set(As<kfd_ioctl_set_event_args>(argument).event_id);
    case _IOC_NR(AMDKFD_IOC_RESET_EVENT):
      return events_.Reset(As<kfd_ioctl_reset_event_args>(argument).event_id);
    case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS):
      device_.processor.Wake();  // It is probably waiting for a packet that it has just written.
      return events_.Wait(As<kfd_ioctl_wait_events_args>(argument));

    case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE):
      return CreateQueue(As<kfd_ioctl_create_queue_args>(argument));
    case _IOC_NR(AMDKFD_IOC_UPDATE_QUEUE):
      return UpdateQueue(As<kfd_ioctl_update_queue_args>(argument));
    case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE):
      return DestroyQueue(As<kfd_ioctl_destroy_queue_args>(argument).queue_id);
    case _IOC_NR(AMDKFD_IOC_ALLOC_QUEUE_GWS):
      return GiveWaveSync(As<kfd_ioctl_alloc_queue_gws_args>(argument));
    default:
      return std::nullopt;
  }
}

int Kfd::GetApertures(kfd_ioctl_get_process_apertures_new_args& request) const {
  auto* apertures =
      std::bit_cast<kfd_process_device_apertures*>(request.kfd_process_device_apertures_ptr);
  if (request.num_of_nodes != 0 && apertures == nullptr) return EFAULT;
  const uint32_t room = std::min<uint32_t>(request.num_of_nodes, device_.gpus.size());
  for (unsigned gpu = 0; gpu < room; ++gpu) {
    apertures[gpu] = {kLdsAperture,     kLdsAperture + kApertureBytes - 1,
                      kScratchAperture, kScratchAperture + kApertureBytes - 1,
                      0x10000,          kAddressEnd - 1,
                      GpuId(gpu)};
  }
  request.num_of_nodes = request.num_of_nodes == 0 ? device_.gpus.size() : room;
  return 0;
}

int Kfd::FreeMemory(uint64_t handle) {
  const std::scoped_lock lock(mutex_);
  if (handle == mailbox_handle_) events_.UseMailboxes({});
  return allocations_.Free(handle);
}

int Kfd::CreateEvent(kfd_ioctl_create_event_args& request) {
  const std::scoped_lock lock(mutex_);
  // The offset brings in the handle of the page of mailboxes.
  if (request.event_page_offset != 0) {
    const BufferStore::Shared page = allocations_.Find(request.event_page_offset);
    if (page == nullptr) return EINVAL;
    mailbox_handle_ = request.event_page_offset;
    events_.UseMailboxes(page->bytes);
  }
  return events_.Create(request);
}

int Kfd::CreateQueue(kfd_ioctl_create_queue_args& request) {
  const std::optional<unsigned> index = GpuIndex(request.gpu_id, device_.gpus.size());
  if (!index || !std::has_single_bit(request.ring_size) || request.ring_size < kSmallestRing)
    return EINVAL;
  if (request.queue_type > KFD_IOC_QUEUE_TYPE_SDMA_XGMI) {
    Warn(absl::StrFormat("the queue type %d is not supported", request.queue_type));
    return EINVAL;
  }
  const std::scoped_lock lock(mutex_);
  uint32_t id = 0;
  while (queue_ids_.contains(id)) ++id;
  if (id == kMaxQueues) return ENOMEM;
  const BufferStore::Shared doorbells = device_.buffers->Doorbells(*index);
  request.doorbell_offset = doorbells->offset + sizeof(uint64_t) * id;
  const Gpu gpu = device_.GpuAt(*index, events_);
  try {
    const Ring ring = {request.ring_base_address,
                       request.ring_size,
                       reinterpret_cast<uint8_t*>(gpu.memory.At<uint64_t>(request.ring_base_address,
                                                                          request.ring_size / 8)),
                       request.read_pointer_address,
                       std::atomic_ref(*gpu.memory.At<uint64_t>(request.read_pointer_address)),
                       std::atomic_ref(*gpu.memory.At<uint64_t>(request.write_pointer_address)),
                       std::atomic_ref(reinterpret_cast<uint64_t*>(doorbells->bytes.data())[id])};
    const bool is_aql = request.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
    // An AQL doorbell holds the index of the last packet.
    ring.doorbell = is_aql ? UINT64_MAX : 0;
    const auto make = is_aql                                             ? NewAqlQueue
                      : request.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE ? NewPm4Queue
                                                                         : NewSdmaQueue;
    device_.processor.Add(id, make(gpu, ring));
  } catch (const BadAddress& error) {
    Warn(std::string("cannot create a queue: ") + error.what());
    return EFAULT;
  }
  queue_ids_.insert(request.queue_id = id);
  return 0;
}

int Kfd::UpdateQueue(const kfd_ioctl_update_queue_args& request) {
  const std::shared_ptr<Queue> queue = device_.processor.Find(request.queue_id);
  if (queue == nullptr) return EINVAL;
  const bool active = (request.queue_percentage & 0xff) != 0 && request.ring_base_address != 0;
  if (active && request.ring_base_address != queue->ring.address) {
    Warn("moving a queue's ring is not supported");
    return EINVAL;
  }
  queue->suspended = !active;
  return 0;
}

// A runtime asks this for the queue of its cooperative launches.
int Kfd::GiveWaveSync(kfd_ioctl_alloc_queue_gws_args& request) {
  const std::shared_ptr<Queue> queue = device_.processor.Find(request.queue_id);
  if (queue == nullptr || request.num_gws > kWaveSyncResources) return EINVAL;
  const unsigned gpu = queue->gpu.index;
  BufferStore::Shared page = device_.buffers->Allocate(kPageBytes, gpu, false);
  if (page == nullptr) return ENOMEM;
  // A page from an earlier queue stays.
  device_.gpus[gpu].memory.Map(kWaveSyncAperture, kPageBytes, std::move(page), 0, true);
  queue->is_cooperative = request.num_gws != 0;
  request.first_gws = 0;
  return 0;
}

int Kfd::DestroyQueue(uint32_t id) {
  if (!device_.processor.Remove(id)) return EINVAL;
  const std::scoped_lock lock(mutex_);
  queue_ids_.erase(id);
  return 0;
}

}  // namespace wavejit::device
