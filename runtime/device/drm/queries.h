#pragma once

#include <amdgpu_drm.h>

#include "runtime/device/device.h"

namespace wavejit::device {

// Answers AMDGPU_INFO. Gives an errno, or 0.
int AnswerQuery(Device& device, unsigned gpu, const drm_amdgpu_info& query);

}  // namespace wavejit::device
