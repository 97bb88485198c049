#include "jit/engine/instruction_set.h"

#include <pthread.h>

#include <atomic>
#include <deque>
#include <map>
#include <thread>

#include "jit/engine/code_cache.h"
#include "jit/engine/linker.h"
#include "jit/x86/compiler.h"
#include "jit/x86/pattern_function.h"
#include "lib/machine/memory_port.h"
#include "lib/support/background_thread.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Threading.h"

namespace wavejit::jit {
namespace {

// It is never destroyed, since other threads may run patterns while the process exits.
struct Shared {
  x86::Compiler& CompilerOf(size_t thread) {
    while (compilers.size() <= thread) compilers.emplace_back(x86::TheHost());
    return compilers[thread];
  }

  std::deque<x86::Compiler> compilers;
  Linker linker;
  std::map<std::pair<const Target*, unsigned>, InstructionSet> sets;
};

Shared& TheShared() {
  static Shared& shared = *new Shared;
  return shared;
}

struct Unit {
  explicit Unit(Pattern* pattern) : pattern(pattern) {}

  Pattern* pattern;
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  absl::StatusOr<std::string> object;
};

// Every wave that needs one of these is waiting, so the cores are free.
void CompileSideBySide(std::deque<Unit>& units) {
  constexpr size_t kMaxThreads = 4;
  auto largest_first = llvm::to_vector(llvm::make_pointer_range(units));
  std::ranges::sort(largest_first, std::greater(),
                    [](const Unit* unit) { return unit->module->getInstructionCount(); });
  std::atomic<size_t> next = 0;
  const auto work = [&](x86::Compiler& compiler) {
    for (size_t i = next++; i < units.size(); i = next++)
      largest_first[i]->object = compiler.Compile(*largest_first[i]->module);
  };
  const size_t threads = std::min<size_t>(
      {units.size(), kMaxThreads, llvm::hardware_concurrency().compute_thread_count()});
  std::vector<std::jthread> helpers;
  for (size_t i = 1; i < threads; ++i)
    helpers.push_back(StartQuietThread([&, own = &TheShared().CompilerOf(i)] { work(*own); }));
  work(TheShared().CompilerOf(0));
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

absl::Status InstructionSet::Compile(llvm::ArrayRef<Pattern*> patterns) {
  Shared& shared = TheShared();
  std::deque<Unit> units;
  for (Pattern* pattern : llvm::SmallSetVector<Pattern*, 16>(llvm::from_range, patterns)) {
    WAVEJIT_RETURN_IF_ERROR(Load(*pattern));
    if (pattern->function != nullptr) continue;
    Unit& unit = units.emplace_back(pattern);
    unit.context.setDiscardValueNames(true);
    unit.module = shared.CompilerOf(0).NewModule(unit.context);
    LoweredPattern lowered =
        LowerPattern(decoder_.registers(), pattern->example, pattern->example_placement);
    WAVEJIT_RETURN_IF_ERROR(
        x86::EmitPattern(*unit.module, pattern->example.disassembly.Mnemonic(),
                         x86::GeometryFor(x86::TheHost(), lowered.function.wave_size), lowered));
  }
  if (units.empty()) return absl::OkStatus();
  CompileSideBySide(units);
  for (const Unit& unit : units) {
    WAVEJIT_RETURN_IF_ERROR(unit.object.status());
    WriteCache(KeyOf(*unit.pattern), *unit.object);
    WAVEJIT_ASSIGN_OR_RETURN(unit.pattern->function, shared.linker.Load(*unit.object));
  }
  return absl::OkStatus();
}

}  // namespace wavejit::jit
