#include "jit/instruction_set.h"

#include <pthread.h>

#include <map>

#include "jit/compiler.h"
#include "jit/linker.h"
#include "jit/lower/builder.h"
#include "lib/isa/status_macros.h"

namespace wavejit::jit {
namespace {

// It is never destroyed, since other threads may run patterns while the process exits.
struct Shared {
  Compiler compiler{TheHost()};
  Linker linker;
  std::map<std::pair<const Target*, unsigned>, InstructionSet> sets;
  unsigned compiled = 0;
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
  WAVEJIT_RETURN_IF_ERROR(TheHost().status);
  WAVEJIT_ASSIGN_OR_RETURN(const pcode::Generation* generation,
                           pcode::EmbeddedGeneration(target.generation));
  return &TheShared()
              .sets.try_emplace({&target, wave_size}, target, *generation, wave_size)
              .first->second;
}

Geometry InstructionSet::geometry() const {
  return {wave_size_, TheHost().chunk_lanes, target_.vector_registers};
}

Pattern& InstructionSet::Match(const Decoded& decoded, const Placement& placement,
                               std::vector<uint64_t>& results) {
  std::list<Pattern>& candidates = patterns_[decoded.halves];
  for (Pattern& pattern : candidates) {
    if (pattern.fields.Replay(placement, results)) return pattern;
  }
  llvm::LLVMContext context;
  Pattern& pattern = candidates.emplace_back(LowerPattern(
      *TheShared().compiler.NewModule(context), "unused", geometry(), decoded, placement));
  pattern.fields.Replay(placement, results);
  return pattern;
}

absl::Status InstructionSet::Compile(std::span<Pattern* const> patterns) {
  std::vector<Pattern*> fresh;
  for (Pattern* pattern : patterns) {
    if (pattern->function == nullptr && !llvm::is_contained(fresh, pattern))
      fresh.push_back(pattern);
  }
  if (fresh.empty()) return absl::OkStatus();

  Shared& shared = TheShared();
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<llvm::Module> module = shared.compiler.NewModule(context);
  std::vector<std::string> names;
  for (const Pattern* pattern : fresh) {
    names.push_back(pattern->example.disassembly.Mnemonic() + "." +
                    std::to_string(shared.compiled++));
    LowerPattern(*module, names.back(), geometry(), pattern->example, pattern->example_placement);
  }
  WAVEJIT_RETURN_IF_ERROR(Verify(*module));
  shared.compiler.Optimize(*module);
  WAVEJIT_ASSIGN_OR_RETURN(const std::vector<SlotFunction> functions,
                           shared.linker.Load(shared.compiler.EmitObject(*module), names));
  for (size_t i = 0; i < fresh.size(); ++i) fresh[i]->function = functions[i];
  return absl::OkStatus();
}

}  // namespace wavejit::jit
