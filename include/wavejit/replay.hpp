// RAII over replay.h, which documents each call.
#ifndef WAVEJIT_REPLAY_HPP_
#define WAVEJIT_REPLAY_HPP_

#include <string>

#include "wavejit/replay.h"
#include "wavejit/wavejit.hpp"

namespace wavejit {
inline namespace v1 {

class Replay : public detail::Handle<wavejit_replay, wavejit_replay_destroy> {
 public:
  struct Difference {
    uint64_t pages;
    uint64_t first;
  };

  explicit Replay(const std::string& path)
      : Handle(std::in_place, wavejit_replay_from_file, path.c_str()) {}

  const wavejit_replay_info& info() const {
    return *detail::Get<const wavejit_replay_info*>(wavejit_replay_get_info, get());
  }
  // NOLINTNEXTLINE(modernize-use-nodiscard): most callers want only the kernel's effects.
  wavejit_launch_result Run(const LaunchOptions& options = {}) const {
    const wavejit_launch_options plain = options.ToC();
    wavejit_launch_result result = {sizeof result, 0, 0};
    detail::Check(wavejit_replay_run(get(), &plain, &result));
    return result;
  }
  Difference Compare() const {
    Difference difference = {};
    detail::Check(wavejit_replay_compare(get(), &difference.pages, &difference.first));
    return difference;
  }
  wavejit_memory Memory(uint64_t address, uint64_t size) const {
    return detail::Get<wavejit_memory>(wavejit_replay_get_memory, get(), address, size);
  }
  Statistics statistics() const {
    return Statistics(detail::Get<const wavejit_statistics*>(wavejit_replay_get_statistics, get()));
  }
};

}  // namespace v1
}  // namespace wavejit

#endif  // WAVEJIT_REPLAY_HPP_
