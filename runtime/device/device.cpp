#include "runtime/device/device.h"

#include <mutex>

#include "absl/strings/str_format.h"
#include "lib/support/status_macros.h"
#include "runtime/device/host_memory.h"

namespace wavejit::device {

absl::StatusOr<Device*> Device::Create(const std::string& folder) {
  WAVEJIT_ASSIGN_OR_RETURN(Settings settings, Settings::Read(folder));
  WAVEJIT_ASSIGN_OR_RETURN(const Model* model, FindModel(settings.target));
  WAVEJIT_ASSIGN_OR_RETURN(auto buffers, BufferStore::Create(*model, settings.gpus));
  if (const std::optional<std::string> runtime = RuntimeLacking(*model->target)) {
    Warn(absl::StrFormat("the ROCm runtime %s does not support %s, and will find no GPU", *runtime,
                         model->target->name));
  }
  auto* device = new Device{std::move(settings), *model, std::move(buffers), Ledger(folder)};
  while (device->gpus.size() < device->settings.gpus)
    device->gpus.emplace_back(*device, device->ledger);
  for (Unit& gpu : device->gpus) {
    for (unsigned peer = 0; peer < device->gpus.size(); ++peer)
      gpu.memory.AddPeer(peer, device->gpus[peer].memory);
  }
  return device;
}

void Device::MarkUnwritten(const Buffer& buffer) const {
  if ((settings.checking.checks & check::kUninit) == 0 || !buffer.is_vram) return;
  // The mark takes the host's memory at once, and some programs reserve all of a GPU's.
  static const uint64_t most = HostMemoryBytes() / 4;
  if (buffers->VramInUse() > most) {
    static std::once_flag warned;
    std::call_once(warned, Warn,
                   "--check uninit takes new device memory as written while more than a quarter of "
                   "the host's memory is allocated");
    return;
  }
  std::fill_n(reinterpret_cast<uint32_t*>(buffer.bytes.data()), buffer.bytes.size() / 4,
              check::kUnwrittenDword);
}

}  // namespace wavejit::device
