#pragma once

#include "lib/machine/services.h"
#include "lib/machine/slot.h"

namespace wavejit::check {

// One call of Services::Move.
struct LaneMove {
  Space space;
  Access access;
  unsigned bytes;
  Transfer* transfer;
  uint64_t lanes;
  uint64_t offset;
  Services::Move real;
  Site* site;

  // Those of `lanes` that reach this space, which is not kFlat.
  uint64_t LanesIn(Space wanted) const {
    return space == Space::kFlat ? FlatLanesIn(wanted) : space == wanted ? lanes : 0;
  }
  uint64_t FlatLanesIn(Space wanted) const;
  // Those that would reach only the first bytes of LDS, among others that are not in `lanes`.
  uint64_t LanesBelow(uint32_t end) const;
  uint64_t AddressOf(unsigned lane, Space in) const {
    const uint64_t low = transfer->low[lane] + offset;
    return in == Space::kGlobal ? (uint64_t{transfer->high[lane]} << 32) + low : low & UINT32_MAX;
  }
  bool Perform(Wave& wave, uint64_t some) const {
    return real(&wave, transfer, some, offset, site);
  }
};

// Takes an instruction's memory accesses, with no change to its native code: while the instruction
// runs, the wave seems to have no LDS or scratch and to know no mapping, so that it always asks for
// help.
class Tap {
 public:
  Tap();
  virtual ~Tap() = default;

  Stop Run(Wave& wave, const Slot* slot);

  // They see the wave as it really is, and do the work.
  virtual bool Move(Wave& wave, const LaneMove& move) = 0;
  virtual const uint8_t* FindScalar(Wave& wave, uint64_t address, uint64_t bytes, Site* site) = 0;
  virtual uint64_t Clock(const Services& real) = 0;

 private:
  MemoryPort decoy_;  // Its sites have no bytes.
};

}  // namespace wavejit::check
