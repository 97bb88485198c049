#include <list>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "runtime/api/bare_code.h"
#include "runtime/api/boundary.h"
#include "runtime/api/control.h"
#include "runtime/api/poll.h"

namespace wavejit {
namespace {

constexpr size_t kMaxCachedPrograms = 256;
constexpr size_t kMaxCachedBytes = 16 << 20;

// Each calling thread has its own, so callers never wait for each other and a fork inherits no
// held lock. Native code is shared by the whole process all the same.
class BareDevice {
 public:
  BareDevice() { memory_.TrustHostAddresses(); }

  absl::Status Run(BareLaunch launch) {
    if (std::exchange(running_, true)) {
      return absl::InvalidArgumentError(
          "a signal handler or poll function cannot run bare code inside the run it interrupted");
    }
    const absl::Cleanup finish = [&] { running_ = false; };
    const wavejit_bare_launch& fields = launch.fields;
    const BareCode& code = Translations(launch);
    launch.dispatch.entry = code.entry();
    LaunchOptions options = {.threads = fields.threads};
    if (fields.max_instructions != 0) options.max_instructions = fields.max_instructions;
    options.poll = WrapPoll(fields.poll, fields.poll_context);
    if (fields.control != nullptr) {
      WAVEJIT_ASSIGN_OR_RETURN(options.control,
                               fields.control->Begin(launch.dispatch.kernel, fields.groups));
    }
    const ForkAllowed running;
    WAVEJIT_ASSIGN_OR_RETURN(LaunchResult result,
                             executor_.Launch(code.program(), launch.dispatch, options));
    return result.fault ? FaultError(*std::move(result.fault), std::nullopt) : absl::OkStatus();
  }

 private:
  const BareCode& Translations(const BareLaunch& launch) {
    const auto found =
        std::ranges::find_if(recent_, [&](const BareCode& code) { return code.Matches(launch); });
    if (found != recent_.end()) {
      recent_.splice(recent_.begin(), recent_, found);
      return recent_.front();
    }
    cached_bytes_ += recent_.emplace_front(launch).size();
    while (recent_.size() > kMaxCachedPrograms ||
           (recent_.size() > 1 && cached_bytes_ > kMaxCachedBytes)) {
      cached_bytes_ -= recent_.back().size();
      recent_.pop_back();
    }
    return recent_.front();
  }

  std::list<BareCode> recent_;  // The last used is first.
  size_t cached_bytes_ = 0;
  bool running_ = false;
  AddressSpace memory_;
  Executor executor_{memory_};
};

}  // namespace
}  // namespace wavejit

wavejit_status wavejit_bare_run(const wavejit_bare_launch* launch) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_ASSIGN_OR_RETURN(wavejit::BareLaunch checked, wavejit::BareLaunch::Read(launch));
    thread_local wavejit::BareDevice device;
    return device.Run(std::move(checked));
  });
}
