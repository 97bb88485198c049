#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include <functional>

namespace wavejit {

// Calls the caller's code, and gives its answer, or true if it throws. Nothing may unwind through a
// running launch, whose state other threads are using.
template <typename Call>
bool CallBack(Call call) {
  try {
    return call();
  } catch (const abi::__forced_unwind&) {
    // Python ends a daemon thread so at its exit. That cannot be refused, but it can be put off.
    for (;;) pause();
  } catch (...) {
    return true;
  }
}

// The caller's function may be null.
inline std::function<bool()> WrapPoll(int (*poll)(void*), void* context) {
  if (poll == nullptr) return nullptr;
  return [=] { return CallBack([&] { return poll(context) != 0; }); };
}

}  // namespace wavejit
