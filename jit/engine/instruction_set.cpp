#include "jit/engine/instruction_set.h"

#include <pthread.h>

#include <map>

#include "jit/engine/code_cache.h"
#include "jit/engine/linker.h"
#include "jit/x86/compiler.h"
#include "jit/x86/pattern_function.h"
#include "lib/machine/memory_port.h"
#include "lib/support/status_macros.h"

namespace wavejit::jit {
namespace {

// It is never destroyed, since other threads may run patterns while the process exits.
struct Shared {
  x86::Compiler compiler{x86::TheHost()};
  Linker linker;
  std::map<std::pair<const Target*, unsigned>, InstructionSet> sets;
};

Shared& TheShared() {
  static Shared& shared = *new Shared;
  return shared;
}

}  // namespace

std::mutex& TranslationMutex() {
  static std::mutex mutex;
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

absl::StatusOr<InstructionSet*> InstructionSet::Get(const Target& target, unsigned wave_size) {
  WAVEJIT_RETURN_IF_ERROR(x86::TheHost().status);
  WAVEJIT_ASSIGN_OR_RETURN(const pcode::Generation* generation,
                           pcode::EmbeddedGeneration(target.generation));
  InstructionSet& set = TheShared()
                            .sets.try_emplace({&target, wave_size}, target, *generation, wave_size)
                            .first->second;
  if (set.decoder().approximate().size() > kMaxApproximations) {
    return absl::InternalError(target.name + " has too many approximate instructions");
  }
  return &set;
}

InstructionSet::InstructionSet(const Target& target, const pcode::Generation& generation,
                               unsigned wave_size)
    : name_(target.name + "/" + std::to_string(wave_size)),
      decoder_(target, generation, wave_size) {}

Pattern& InstructionSet::Match(const Decoded& decoded, const Placement& placement,
                               std::vector<uint64_t>& results) {
  std::list<Pattern>& candidates = patterns_[decoded.halves];
  for (Pattern& pattern : candidates) {
    if (pattern.fields.Replay(placement, results)) return pattern;
  }
  Pattern& pattern =
      candidates.emplace_back(LowerPattern(decoder_.registers(), decoded, placement).pattern);
  pattern.fields.Replay(placement, results);
  return pattern;
}

std::string InstructionSet::KeyOf(const Pattern& pattern) const {
  std::string description = "pattern " + name_;
  for (const pcode::Semantics* half : pattern.example.halves) {
    description += " " + half->definition->name + " " + std::string(half->encoding->name);
  }
  return CacheKey(description + pattern.fields.Describe());
}

absl::Status InstructionSet::Load(Pattern& pattern) {
  if (pattern.function != nullptr) return absl::OkStatus();
  if (const std::optional<std::string> object = ReadCache(KeyOf(pattern))) {
    WAVEJIT_ASSIGN_OR_RETURN(pattern.function, TheShared().linker.Load(*object));
  }
  return absl::OkStatus();
}

absl::Status InstructionSet::Compile(Pattern& pattern) {
  WAVEJIT_RETURN_IF_ERROR(Load(pattern));
  if (pattern.function != nullptr) return absl::OkStatus();
  Shared& shared = TheShared();
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<llvm::Module> module = shared.compiler.NewModule(context);
  LoweredPattern lowered =
      LowerPattern(decoder_.registers(), pattern.example, pattern.example_placement);
  WAVEJIT_RETURN_IF_ERROR(
      x86::EmitPattern(*module, pattern.example.disassembly.Mnemonic(),
                       x86::GeometryFor(x86::TheHost(), lowered.function.wave_size), lowered));
  WAVEJIT_ASSIGN_OR_RETURN(const std::string object, shared.compiler.Compile(*module));
  WriteCache(KeyOf(pattern), object);
  WAVEJIT_ASSIGN_OR_RETURN(pattern.function, shared.linker.Load(object));
  return absl::OkStatus();
}

}  // namespace wavejit::jit
