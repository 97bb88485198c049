#pragma once

#include <cstdint>

namespace wavejit::device {

// How a GPU tells the driver that made its queue. Thread-safe.
class Interrupts {
 public:
  virtual ~Interrupts() = default;

  virtual void Signal(uint32_t event) = 0;
  // The packet or the wave has filled an event's mailbox. `hint` may be its id, or only the low
  // bits.
  virtual void Interrupt(uint32_t hint) = 0;
  // False if the program does not listen for these.
  virtual bool MemoryFault(unsigned gpu, uint64_t address, bool is_read_only) = 0;
  virtual void Hang(unsigned gpu) = 0;
};

}  // namespace wavejit::device
