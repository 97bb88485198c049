#include "runtime/device/drm/contexts.h"

#include <bit>
#include <thread>

#include "absl/strings/str_format.h"
#include "runtime/device/pm4.h"

namespace wavejit::device {
namespace {

constexpr unsigned kComputeRings = 4;
constexpr std::chrono::microseconds kPollingNap(200);

// Fences are signalled by the call that submits.
struct NoInterrupts : Interrupts {
  void Signal(uint32_t /*event*/) override {}
  void Interrupt(uint32_t /*hint*/) override {}
  bool MemoryFault(unsigned /*gpu*/, uint64_t /*address*/, bool /*is_read_only*/) override {
    return false;
  }
  void Hang(unsigned /*gpu*/) override {}
};

struct Job {
  std::vector<drm_amdgpu_cs_chunk_ib> commands;
  std::vector<SyncObjects::Point> waits, signals;
};

template <typename T>
std::span<const T> Items(const drm_amdgpu_cs_chunk& chunk) {
  const auto* items = std::bit_cast<const T*>(chunk.chunk_data);
  return {items, items == nullptr ? 0 : size_t{4} * chunk.length_dw / sizeof(T)};
}

bool AddChunk(const drm_amdgpu_cs_chunk& chunk, Job& job) {
  switch (chunk.chunk_id) {
    case AMDGPU_CHUNK_ID_IB:
      std::ranges::copy(Items<drm_amdgpu_cs_chunk_ib>(chunk), std::back_inserter(job.commands));
      return true;
    case AMDGPU_CHUNK_ID_SYNCOBJ_IN:
    case AMDGPU_CHUNK_ID_SYNCOBJ_OUT:
      for (const auto& each : Items<drm_amdgpu_cs_chunk_sem>(chunk)) {
        (chunk.chunk_id == AMDGPU_CHUNK_ID_SYNCOBJ_IN ? job.waits : job.signals)
            .push_back({each.handle, 0});
      }
      return true;
    case AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT:
    case AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL:
      for (const auto& each : Items<drm_amdgpu_cs_chunk_syncobj>(chunk)) {
        (chunk.chunk_id == AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT ? job.waits : job.signals)
            .push_back({each.handle, each.point});
      }
      return true;
    // Buffers are always resident, and the submissions that a client can name have ended.
    case AMDGPU_CHUNK_ID_BO_HANDLES:
    case AMDGPU_CHUNK_ID_FENCE:
    case AMDGPU_CHUNK_ID_DEPENDENCIES:
    case AMDGPU_CHUNK_ID_SCHEDULED_DEPENDENCIES:
      return true;
    default:
      Warn(absl::StrFormat("the chunk %#04x of a submission is not supported", chunk.chunk_id));
      return false;
  }
}

}  // namespace

unsigned RingCount(const Model& model, uint32_t type) {
  if (model.external_revision == 0) return 0;
  if (type == AMDGPU_HW_IP_GFX) return 1;
  return type == AMDGPU_HW_IP_COMPUTE ? kComputeRings : 0;
}

class Contexts::CommandRing : NoInterrupts, public Dispatcher {
 public:
  CommandRing(Device& device, unsigned index, uint32_t type)
      : Dispatcher(device.GpuAt(index, *this)), type_(type) {}

  const char* kind() const override { return type_ == AMDGPU_HW_IP_GFX ? "graphics" : "compute"; }

  // False after a fault, or if it was cancelled.
  bool RunBuffer(uint64_t address, uint32_t dwords) {
    const std::scoped_lock lock(running_);
    try {
      CommandStream stream(gpu.memory, {});
      stream.Call(address, dwords);
      while (!stream.IsEmpty() && !control.cancel) {
        if (!pm4_.Advance(stream)) std::this_thread::sleep_for(kPollingNap);
      }
      return stream.IsEmpty();
    } catch (const std::exception& error) {
      Announce(error);
      return false;
    }
  }

 private:
  uint32_t type_;
  std::mutex running_;
  Pm4 pm4_{*this, type_ == AMDGPU_HW_IP_GFX};
};

int Contexts::Manage(drm_amdgpu_ctx& request) {
  const drm_amdgpu_ctx_in wanted = std::exchange(request, {}).in;
  const std::scoped_lock lock(mutex_);
  if (wanted.op == AMDGPU_CTX_OP_ALLOC_CTX) {
    contexts_[request.out.alloc.ctx_id = ++last_context_];
    return 0;
  }
  const auto found = contexts_.find(wanted.ctx_id);
  if (found == contexts_.end()) return EINVAL;
  switch (wanted.op) {
    case AMDGPU_CTX_OP_FREE_CTX:
      for (const auto& [name, ring] : found->second.rings) ring->control.cancel = true;
      contexts_.erase(found);
      return 0;
    case AMDGPU_CTX_OP_QUERY_STATE2:
      request.out.state.flags = found->second.is_lost ? AMDGPU_CTX_QUERY2_FLAGS_RESET : 0;
      return 0;
    // The clock never changes.
    case AMDGPU_CTX_OP_GET_STABLE_PSTATE:
    case AMDGPU_CTX_OP_SET_STABLE_PSTATE:
      return 0;
    default:
      Warn(absl::StrFormat("the AMDGPU_CTX operation %d is not supported", wanted.op));
      return EINVAL;
  }
}

void Contexts::LoseAll() {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, context] : contexts_) {
    context.is_lost = true;
    for (const auto& [name, ring] : context.rings) ring->control.cancel = true;
  }
  syncs_.Abandon();
}

int Contexts::Run(uint32_t context, const drm_amdgpu_cs_chunk_ib& commands) {
  if (commands.ring >= RingCount(device_.model, commands.ip_type)) return EINVAL;
  std::shared_ptr<CommandRing> ring;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = contexts_.find(context);
    if (found == contexts_.end()) return EINVAL;
    if (found->second.is_lost) return ECANCELED;
    std::shared_ptr<CommandRing>& kept = found->second.rings[{commands.ip_type, commands.ring}];
    if (kept == nullptr) kept = std::make_shared<CommandRing>(device_, gpu_, commands.ip_type);
    ring = kept;
  }
  if (ring->RunBuffer(commands.va_start, commands.ib_bytes / 4)) return 0;
  if (!ring->control.cancel) LoseAll();
  return ECANCELED;
}

int Contexts::Submit(drm_amdgpu_cs& request) {
  const auto* chunks = std::bit_cast<const drm_amdgpu_cs_chunk* const*>(request.in.chunks);
  if (chunks == nullptr) return EFAULT;
  Job job;
  for (const drm_amdgpu_cs_chunk* chunk : std::span(chunks, request.in.num_chunks)) {
    if (chunk == nullptr || !AddChunk(*chunk, job)) return EINVAL;
  }
  uint32_t first = 0;
  if (const int error = syncs_.Wait(
          job.waits, DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL | DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT,
          SyncObjects::Clock::time_point::max(), first))
    return error;
  for (const drm_amdgpu_cs_chunk_ib& commands : job.commands) {
    if (const int error = Run(request.in.ctx_id, commands)) return error;
  }
  request.out.handle = ++last_submission_;
  return syncs_.Signal(job.signals);
}

}  // namespace wavejit::device
