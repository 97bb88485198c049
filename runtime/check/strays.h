#pragma once

#include <map>
#include <mutex>

#include "runtime/check/findings.h"

namespace wavejit::check {

// The memory check. It watches no instruction, so the launch keeps its tier and its threads.
class Strays : public Bounds {
 public:
  // `heap` may be null.
  Strays(Findings& findings, const Heap* heap, const Dispatch& dispatch, const Target& target)
      : findings_(findings), heap_(heap), dispatch_(dispatch), target_(target) {}

  bool Narrow(Mapping& mapping, uint64_t address) const override {
    return heap_ == nullptr || heap_->Narrow(mapping, address);
  }
  bool NoteStray(const Wave& wave, const BadAccess& access) override;

 private:
  std::optional<Heap::Violation> Judge(const BadAccess& access) const;

  Findings& findings_;
  const Heap* const heap_;
  const Dispatch& dispatch_;
  const Target& target_;
  std::mutex mutex_;
  std::map<uint64_t, uint32_t> first_groups_;  // By PC.
};

}  // namespace wavejit::check
