// RAII over debug.h, which documents each call.
#ifndef WAVEJIT_DEBUG_HPP_
#define WAVEJIT_DEBUG_HPP_

#include <functional>
#include <string>
#include <vector>

#include "wavejit/debug.h"
#include "wavejit/replay.hpp"

namespace wavejit {
inline namespace v1 {

using Answer = detail::Handle<const wavejit_answer, wavejit_answer_destroy>;

class Debugger : public detail::Handle<wavejit_debugger, wavejit_debugger_destroy> {
 public:
  Debugger(const Kernel& kernel, const LaunchOptions& options,
           const std::vector<wavejit_argument>& arguments)
      : Debugger(kernel.get(), options.ToC(), arguments) {}
  explicit Debugger(const Replay& replay, const LaunchOptions& options = {})
      : Debugger(replay.get(), options.ToC()) {}

  // NOLINTNEXTLINE(modernize-use-nodiscard): many commands are given only for their effects.
  Answer Execute(const std::string& command, std::function<bool()> interrupts = {}) const {
    const auto poll = [](void* context) {
      return (*static_cast<std::function<bool()>*>(context))() ? 1 : 0;
    };
    return Answer(detail::Get<const wavejit_answer*>(wavejit_debugger_execute, get(),
                                                     command.c_str(), interrupts ? +poll : nullptr,
                                                     &interrupts));
  }

 private:
  Debugger(const wavejit_kernel* kernel, const wavejit_launch_options& options,
           const std::vector<wavejit_argument>& arguments)
      : Handle(std::in_place, wavejit_debugger_create, kernel, &options, arguments.data(),
               arguments.size()) {}
  Debugger(wavejit_replay* replay, const wavejit_launch_options& options)
      : Handle(std::in_place, wavejit_debugger_from_replay, replay, &options) {}
};

}  // namespace v1
}  // namespace wavejit

#endif  // WAVEJIT_DEBUG_HPP_
