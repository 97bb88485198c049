#pragma once

#include <memory>

#include "jit/engine/program.h"
#include "lib/loader/image.h"
#include "runtime/api/code.h"
#include "runtime/api/device.h"
#include "runtime/api/launch.h"

namespace wavejit {

// A code object on a device. Its translations go with it, so its addresses can be used again.
struct LoadedModule {
  LoadedModule(const std::shared_ptr<DeviceState>& on_device,
               std::shared_ptr<const DescribedCode> loaded_code)
      : device(on_device),
        code(std::move(loaded_code)),
        range(on_device),
        program(on_device->target, on_device->memory) {}

  std::shared_ptr<DeviceState> device;
  std::shared_ptr<const DescribedCode> code;
  Image image;  // Before `range`, which unmaps it.
  AddressRange range;
  Program program;
  LaunchTotals totals;
};

}  // namespace wavejit

struct wavejit_module {
  std::shared_ptr<wavejit::LoadedModule> shared;
};

struct wavejit_kernel {
  std::shared_ptr<wavejit::LoadedModule> module;
  const wavejit::Kernel* kernel;
};
