// Keeps the library usable in a child, whatever the parent's other threads were doing at the fork.
// The fork waits for their calls to end, except where those may last for ever: while they run waves
// or wait for a device.
#pragma once

#include <functional>

namespace wavejit {

// A fork waits while any thread has one of these. They nest.
class ForkFence {
 public:
  ForkFence();
  ForkFence(const ForkFence&) = delete;
  ForkFence& operator=(const ForkFence&) = delete;
  ~ForkFence();
};

// Suspends this thread's fences.
class ForkAllowed {
 public:
  ForkAllowed();
  ForkAllowed(const ForkAllowed&) = delete;
  ForkAllowed& operator=(const ForkAllowed&) = delete;
  ~ForkAllowed();

 private:
  unsigned suspended_;
};

// While this lives, each child runs the action before fork returns.
class InChild {
 public:
  explicit InChild(std::function<void()> action);
  InChild(const InChild&) = delete;
  InChild& operator=(const InChild&) = delete;
  ~InChild();

  void Run() const { action_(); }

 private:
  std::function<void()> action_;
};

}  // namespace wavejit
