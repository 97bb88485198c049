#pragma once

#include <memory>
#include <mutex>

#include "runtime/api/bare_code.h"
#include "runtime/api/staged_launch.h"
#include "runtime/exec/stepper.h"

// A wave of a kernel or of bare code.
struct wavejit_wave {
  const wavejit::AddressSpace& memory() const {
    return staged ? staged->module().device->memory : host_memory;
  }
  auto LockDevice() const {
    using Lock = decltype(std::unique_lock(staged->module().device->running));
    return staged ? Lock(staged->module().device->running) : Lock();
  }
  absl::Status ErrorOf(wavejit::Fault fault) const;

  std::unique_ptr<wavejit::StagedLaunch> staged;
  std::optional<wavejit::Printer> printer;
  std::unique_ptr<wavejit::BareCode> bare;
  wavejit::AddressSpace host_memory;
  std::unique_ptr<wavejit::Stepper> stepper;
};
