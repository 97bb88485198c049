#include "runtime/api/functions.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "jit/engine/inspect.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit {
namespace {

// Where a function starts, by what the code object says of it.
struct FunctionStart {
  std::string name;
  unsigned wave_size;
  uint64_t size = 0;  // 0 reaches to the next function.
  bool is_kernel = false;
};

std::map<uint64_t, FunctionStart> FindStarts(const CodeObject& object) {
  // Nothing records a callee's wave size, but it is that of its callers.
  const unsigned wave_size =
      object.kernels.empty() ? object.target->wave_size : object.kernels[0].descriptor.wave_size();
  std::map<uint64_t, FunctionStart> starts;
  for (const Symbol& symbol : object.symbols) {
    if (symbol.kind != SymbolKind::kFunction) continue;
    starts.insert({symbol.offset, {symbol.name, wave_size, symbol.size}});
  }
  for (const Kernel& kernel : object.kernels) {
    FunctionStart& start = starts[kernel.entry_offset()];
    start.name = kernel.name;
    start.is_kernel = true;
    start.wave_size = kernel.descriptor.wave_size();
  }
  for (const Section& section : object.sections) {
    if (section.executable && !section.bytes.empty()) {
      starts.insert({section.offset, {section.name, wave_size}});
    }
  }
  return starts;
}

std::vector<Function> FindFunctions(const CodeObject& object) {
  const std::map<uint64_t, FunctionStart> starts = FindStarts(object);
  std::vector<Function> functions;
  for (const Section& section : object.sections) {
    if (!section.executable) continue;
    const uint64_t section_end = section.offset + section.bytes.size();
    const auto last = starts.lower_bound(section_end);
    for (auto it = starts.lower_bound(section.offset); it != last; ++it) {
      const auto& [offset, start] = *it;
      const uint64_t room = (std::next(it) == last ? section_end : std::next(it)->first) - offset;
      const auto code = std::span(section.bytes)
                            .subspan(offset - section.offset,
                                     start.size == 0 ? room : std::min(start.size, room));
      functions.push_back({start.name, start.wave_size, code, offset, start.is_kernel});
    }
  }
  std::ranges::sort(functions, {}, &Function::start);
  return functions;
}

struct Reach {
  void NoteInexact(const std::string& mnemonic, uint64_t place) {
    uint64_t& first = inexact.try_emplace(mnemonic, place).first->second;
    first = std::min(first, place);
  }

  llvm::DenseSet<uint64_t> places;
  std::map<std::string, uint64_t> inexact;  // The first place, by mnemonic.
  bool calls = false;
};

}  // namespace

class Functions::Paths {
 public:
  Paths(const Functions& functions, unsigned wave_size)
      : functions_(functions), walker_(functions.target_, wave_size, [&functions](uint64_t place) {
          const Function* function = functions.Holding(place);
          return function == nullptr ? std::span<const uint8_t>()
                                     : function->code.subspan(place - function->start);
        }) {}

  // It follows no call through a register.
  Reach From(std::vector<uint64_t> pending) {
    Reach reach;
    std::set<const Function*> swept;
    walker_.Walk(pending, reach.places, [&](uint64_t place, const CodeWalker::Step& step) {
      if (step.fidelity != Fidelity::kExact) reach.NoteInexact(step.mnemonic, place);
      reach.calls |= step.computed_call;
      if (!step.computed_jump) return;
      // A function returns this way. A kernel cannot, so there it is a branch too far for 16 bits.
      const Function* function = functions_.Holding(place);
      if (function->is_kernel && swept.insert(function).second) Sweep(*function, pending);
    });
    return reach;
  }

  // What a call through a register may reach. It is the same for every kernel.
  const Reach& Callees() {
    if (callees_) return *callees_;
    std::vector<uint64_t> starts;
    for (const Function& callee : functions_.all()) {
      // Code that has only its section's name is padding or data.
      if (!callee.is_kernel && !callee.name.starts_with('.')) starts.push_back(callee.start);
    }
    return callees_.emplace(From(std::move(starts)));
  }

 private:
  // It leaves out the padding at the end, which would lead on through all the kernels that follow.
  void Sweep(const Function& function, std::vector<uint64_t>& pending) {
    size_t kept = pending.size();
    for (size_t offset = 0; offset < function.code.size();) {
      const CodeWalker::Step& step = walker_.StepAt(function.code.subspan(offset));
      if (!step.mnemonic.empty()) {
        pending.push_back(function.start + offset);
        if (!llvm::is_contained(step.successors, step.size)) kept = pending.size();
      }
      offset += step.size;
    }
    pending.resize(kept);
  }

  const Functions& functions_;
  CodeWalker walker_;
  std::optional<Reach> callees_;
};

Functions::Functions(const CodeObject& object)
    : target_(*object.target), functions_(FindFunctions(object)) {
  for (const Function& function : functions_) by_name_.emplace(function.name, &function);
}

Functions::~Functions() = default;

const Function* Functions::Named(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

const Function* Functions::Holding(uint64_t place) const {
  const auto after = std::ranges::upper_bound(functions_, place, {}, &Function::start);
  if (after == functions_.begin()) return nullptr;
  const Function& function = *std::prev(after);
  return place - function.start < function.code.size() ? &function : nullptr;
}

Functions::Paths& Functions::PathsFor(const Kernel& kernel) {
  const unsigned wave_size = kernel.descriptor.wave_size();
  std::unique_ptr<Paths>& paths = paths_[wave_size];
  if (paths == nullptr) paths = std::make_unique<Paths>(*this, wave_size);
  return *paths;
}

std::vector<uint64_t> Functions::Reached(const Kernel& kernel) {
  const std::scoped_lock lock(mutex_);
  Paths& paths = PathsFor(kernel);
  Reach reach = paths.From({kernel.entry_offset()});
  if (reach.calls) reach.places.insert_range(paths.Callees().places);
  std::vector<uint64_t> places(reach.places.begin(), reach.places.end());
  std::ranges::sort(places);
  return places;
}

Functions::Brief Functions::ReachedInBrief(const Kernel& kernel) {
  const std::scoped_lock lock(mutex_);
  Paths& paths = PathsFor(kernel);
  Reach reach = paths.From({kernel.entry_offset()});
  Brief brief = {reach.places.size()};
  if (reach.calls) {
    const Reach& callees = paths.Callees();
    brief.reached += callees.places.size();
    for (const uint64_t place : reach.places) brief.reached -= callees.places.count(place);
    for (const auto& [mnemonic, place] : callees.inexact) reach.NoteInexact(mnemonic, place);
  }
  for (const auto& [mnemonic, place] : reach.inexact) brief.inexact.push_back(place);
  std::ranges::sort(brief.inexact);
  return brief;
}

}  // namespace wavejit
