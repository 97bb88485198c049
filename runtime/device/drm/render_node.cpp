#include "runtime/device/drm/render_node.h"

#include <sys/ioctl.h>
#include <string_view>

#include "absl/strings/str_format.h"
#include "runtime/device/drm/queries.h"

namespace wavejit::device {
namespace {

// Becomes the struct that a handler takes.
struct Argument {
  template <typename T>
  operator T&() const {  // NOLINT(google-explicit-constructor)
    return *static_cast<T*>(bytes);
  }
  void* bytes;
};

int GetVersion(drm_version& version) {
  // The caller asks once for the size, and again for the bytes.
  const auto give = [](char* bytes, size_t& size, std::string_view value) {
    if (bytes != nullptr) value.copy(bytes, size);
    size = value.size();
  };
  version.version_major = 3;
  version.version_minor = 57;
  version.version_patchlevel = 0;
  give(version.name, version.name_len, "amdgpu");
  give(version.date, version.date_len, "0");
  give(version.desc, version.desc_len, "wavejit");
  return 0;
}

int GetCapability(drm_get_cap& request) {
  const uint64_t which = request.capability;
  request.value = which == DRM_CAP_SYNCOBJ || which == DRM_CAP_SYNCOBJ_TIMELINE ? 1 : 0;
  return 0;
}

}  // namespace

int RenderNode::Ioctl(unsigned long request, void* bytes) {
  const Argument argument = {bytes};
  switch (_IOC_NR(request)) {
    case _IOC_NR(DRM_IOCTL_VERSION):
      return GetVersion(argument);
    case _IOC_NR(DRM_IOCTL_GET_CAP):
      return GetCapability(argument);
    case _IOC_NR(DRM_IOCTL_GET_CLIENT):
      static_cast<drm_client*>(bytes)->auth = 1;
      return 0;
    case _IOC_NR(DRM_IOCTL_AMDGPU_INFO):
      return AnswerQuery(device_, gpu_, argument);

    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_CREATE):
      return objects_.Create(argument);
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_USERPTR):
      return objects_.Borrow(argument);
    case _IOC_NR(DRM_IOCTL_PRIME_FD_TO_HANDLE):
      return objects_.Import(argument);
    case _IOC_NR(DRM_IOCTL_PRIME_HANDLE_TO_FD):
      return objects_.Export(argument);
    case _IOC_NR(DRM_IOCTL_GEM_CLOSE):
      return objects_.Close(argument);
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_MMAP):
      return objects_.FindOffset(argument);
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_VA):
      return objects_.ChangeMapping(argument);
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_METADATA):
      return objects_.AccessMetadata(argument);
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_OP):
      return objects_.Describe(argument);

    case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE):
      return syncs_.Create(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_DESTROY):
      return syncs_.Destroy(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_RESET):
      return syncs_.Reset(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_SIGNAL):
      return syncs_.SignalBinary(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL):
      return syncs_.SignalTimelines(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_WAIT):
      return syncs_.WaitBinary(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT):
      return syncs_.WaitTimelines(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_QUERY):
      return syncs_.Query(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_TRANSFER):
      return syncs_.Transfer(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD):
      return syncs_.Export(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE):
      return syncs_.Import(argument);

    case _IOC_NR(DRM_IOCTL_AMDGPU_CTX):
      return contexts_.Manage(argument);
    case _IOC_NR(DRM_IOCTL_AMDGPU_CS):
      return contexts_.Submit(argument);
    // A submission has ended before its number is known, so nothing is busy.
    case _IOC_NR(DRM_IOCTL_AMDGPU_WAIT_CS):
      static_cast<drm_amdgpu_wait_cs*>(bytes)->out = {};
      return 0;
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_WAIT_IDLE):
      static_cast<drm_amdgpu_gem_wait_idle*>(bytes)->out = {};
      return 0;
    default:
      Warn(
          absl::StrFormat("the DRM ioctl %#04x (%#x) is not supported", _IOC_NR(request), request));
      return EINVAL;
  }
}

}  // namespace wavejit::device
