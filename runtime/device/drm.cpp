#include "runtime/device/drm.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "absl/strings/str_format.h"
#include "runtime/device/ledger.h"

namespace wavejit::device {
namespace {

enum Ioctl : uint8_t { kVersion = 0x00, kGetClient = 0x05, kInfo = 0x45 };
enum Query : uint8_t {
  kAccelWorking = 0x00,
  kEngineCount = 0x03,
  kReadRegister = 0x15,
  kDeviceInfo = 0x16
};

struct Text {
  size_t size;
  char* bytes;
};

struct Version {
  int major, minor, patch;
  Text name, date, description;
};

struct Client {
  int index, authenticated;
};

struct Info {
  void* result;
  uint32_t size, query;
};

// The start of drm_amdgpu_info_device.
struct DeviceInfo {
  uint32_t device_id, chip_revision, external_revision, pci_revision, family;
  uint32_t shader_engines, arrays_per_engine, counter_khz;
  uint64_t engine_khz, memory_khz;
  uint32_t compute_units, always_on;
  std::array<std::array<uint32_t, 4>, 4> unit_bitmap;
  std::array<uint32_t, 4> graphics;
  uint64_t flags, first_address, address_end;
  uint32_t address_alignment, fragment_bytes, page_bytes;
};

// The caller asks once for the size, and again for the bytes.
void Give(Text& text, std::string_view value) {
  if (text.bytes != nullptr) value.copy(text.bytes, text.size);
  text.size = value.size();
}

DeviceInfo Describe(const Model& model) {
  DeviceInfo info = {.device_id = model.device_id,
                     .pci_revision = model.revision,
                     .family = model.family,
                     .shader_engines = model.shader_engines / model.dies,
                     .arrays_per_engine = model.arrays_per_engine,
                     .counter_khz = 100'000,
                     .engine_khz = uint64_t{1000} * model.clock_mhz,
                     .memory_khz = uint64_t{1000} * model.memory_mhz,
                     .compute_units = model.compute_units,
                     .first_address = 0x200000,
                     .address_end = uint64_t{1} << 47,
                     .address_alignment = 4096,
                     .fragment_bytes = 2 << 20,
                     .page_bytes = 4096};
  for (unsigned engine = 0; engine < info.shader_engines; ++engine) {
    for (unsigned array = 0; array < model.arrays_per_engine; ++array) {
      info.unit_bitmap[engine % 4][array + engine / 4 * model.arrays_per_engine] =
          (1U << model.units_per_array()) - 1;
    }
  }
  return info;
}

int Answer(const Model& model, const Info& info) {
  if (info.result == nullptr) return EFAULT;
  const auto give = [&](const auto& value) {
    std::memset(info.result, 0, info.size);
    std::memcpy(info.result, &value, std::min<size_t>(info.size, sizeof value));
    return 0;
  };
  if (info.query == kAccelWorking) return give(1);
  if (info.query == kEngineCount) return give(0);   // Work comes only through the KFD's queues.
  if (info.query == kReadRegister) return give(0);  // Only the layout of images depends on them.
  if (info.query == kDeviceInfo) return give(Describe(model));
  Warn(absl::StrFormat("the AMDGPU_INFO query %#04x is not supported", info.query));
  return EINVAL;
}

}  // namespace

int RenderIoctl(const Model& model, unsigned long request, void* argument) {
  const auto is = [&](Ioctl number, size_t size) {
    return _IOC_NR(request) == number && _IOC_SIZE(request) >= size;
  };
  if (is(kVersion, sizeof(Version))) {
    auto& version = *static_cast<Version*>(argument);
    version.major = 3;
    version.minor = 57;
    version.patch = 0;
    Give(version.name, "amdgpu");
    Give(version.date, "0");
    Give(version.description, "wavejit");
    return 0;
  }
  if (is(kGetClient, sizeof(Client))) {
    static_cast<Client*>(argument)->authenticated = 1;
    return 0;
  }
  if (is(kInfo, sizeof(Info))) return Answer(model, *static_cast<Info*>(argument));
  Warn(absl::StrFormat("the DRM ioctl %#04x (%#x) is not supported", _IOC_NR(request), request));
  return EINVAL;
}

}  // namespace wavejit::device
