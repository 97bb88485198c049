#include "runtime/device/dispatcher.h"

#include "absl/strings/str_format.h"

namespace wavejit::device {

void Dispatcher::Run(Submission submission, check::Listener* listener) {
  submission.context.is_cooperative = is_cooperative;
  auto fault = gpu.launcher.Launch(executor_, control, gpu.interrupts, submission, listener);
  if (!fault.ok()) {
    throw BadPacket(std::string(fault.status().message()), QueueErrorCode::kBadDispatch);
  }
  if (std::optional<Fault>& why = *fault) throw KernelStopped(*std::move(why));
}

void Dispatcher::Announce(const std::exception& error) const {
  const auto* stopped = dynamic_cast<const KernelStopped*>(&error);
  const Fault* fault = stopped == nullptr ? nullptr : stopped->fault.get();
  if (fault != nullptr && fault->kind == FaultKind::kCancelled) return;
  const std::string message = fault != nullptr
                                  ? fault->Message()
                                  : absl::StrFormat("bad packet in the %s queue of GPU %d: %s",
                                                    kind(), gpu.index, error.what());
  Warn(message);
  const bool is_limit = fault != nullptr && fault->kind == FaultKind::kInstructionLimit;
  gpu.ledger.AddText(is_limit ? "limit" : "fault", message);
}

}  // namespace wavejit::device
