#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "lib/pcode/generation.h"
#include "lib/pcode/tree.h"

namespace wavejit::pcode {

struct Instances;

// Type-checks a generation's instructions on demand and owns their trees. Not thread-safe.
class Checker {
 public:
  Checker(const Generation& generation, unsigned wave_size);
  ~Checker();

  absl::StatusOr<const Semantics*> Check(const Definition& definition, const Encoding& encoding);
  // Finds an encoding in which the instruction checks, or gives the error of the likeliest one.
  absl::StatusOr<const Semantics*> CheckInAnyEncoding(const Definition& definition);

 private:
  std::unique_ptr<Instances> instances_;
};

}  // namespace wavejit::pcode
