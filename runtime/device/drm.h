#pragma once

#include "runtime/device/model.h"

namespace wavejit::device {

// Answers what libdrm asks of a render node. Gives an errno, or 0.
int RenderIoctl(const Model& model, unsigned long request, void* argument);

}  // namespace wavejit::device
