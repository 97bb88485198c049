#pragma once

#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "jit/front/pattern.h"

namespace wavejit::jit {

// Guards every InstructionSet and Translator. A fork waits for it.
std::mutex& TranslationMutex();

// The decoder and the patterns of one target and wave size, shared by the whole process.
class InstructionSet {
 public:
  static absl::StatusOr<InstructionSet*> Get(const Target& target, unsigned wave_size);

  InstructionSet(const Target& target, const pcode::Generation& generation, unsigned wave_size);

  const std::string& name() const { return name_; }
  Decoder& decoder() { return decoder_; }
  // Finds or makes the instruction's pattern, and gives the results of its field program.
  Pattern& Match(const Decoded& decoded, const Placement& placement,
                 std::vector<uint64_t>& results);
  // Gives each pattern a function, if it has none.
  absl::Status Compile(llvm::ArrayRef<Pattern*> patterns);
  // Likewise for one, but only from the disk cache.
  absl::Status Load(Pattern& pattern);

  unsigned kernels_started = 0;  // Under `auto`, with no cached region.

 private:
  std::string KeyOf(const Pattern& pattern) const;

  std::string name_;

  Decoder decoder_;
  absl::flat_hash_map<decltype(Decoded::halves), std::list<Pattern>> patterns_;
};

}  // namespace wavejit::jit
