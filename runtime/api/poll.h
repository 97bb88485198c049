#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include <functional>

namespace wavejit {

// Wraps a caller's poll function, which may be null. Nothing may unwind through a running launch,
// whose state other threads are using.
inline std::function<bool()> WrapPoll(int (*poll)(void*), void* context) {
  if (poll == nullptr) return nullptr;
  return [=] {
    try {
      return poll(context) != 0;
    } catch (const abi::__forced_unwind&) {
      // Python ends a daemon thread so at its exit. That cannot be refused, but it can be put off.
      for (;;) pause();
    } catch (...) {
      return true;
    }
  };
}

}  // namespace wavejit
