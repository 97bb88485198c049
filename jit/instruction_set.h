#pragma once

#include <list>
#include <mutex>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "jit/pattern.h"

namespace wavejit::jit {

// Guards every InstructionSet and Translator. A fork waits for it.
std::mutex& TranslationMutex();

// The decoder and the patterns of one target and wave size, shared by the whole process.
class InstructionSet {
 public:
  static absl::StatusOr<InstructionSet*> Get(const Target& target, unsigned wave_size);

  InstructionSet(const Target& target, const pcode::Generation& generation, unsigned wave_size)
      : target_(target), wave_size_(wave_size), decoder_(target, generation, wave_size) {}

  Geometry geometry() const;
  Decoder& decoder() { return decoder_; }
  // Finds or makes the instruction's pattern, and gives the results of its field program.
  Pattern& Match(const Decoded& decoded, const Placement& placement,
                 std::vector<uint64_t>& results);
  // Gives a function to those that have none.
  absl::Status Compile(std::span<Pattern* const> patterns);

 private:
  const Target& target_;
  unsigned wave_size_;
  Decoder decoder_;
  absl::flat_hash_map<decltype(Decoded::halves), std::list<Pattern>> patterns_;
};

}  // namespace wavejit::jit
