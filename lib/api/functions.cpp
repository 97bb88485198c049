#include "lib/api/functions.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "jit/inspect.h"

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

class Walk {
 public:
  Walk(const Target& target, const std::vector<Function>& functions, unsigned wave_size)
      : target_(target), functions_(functions), wave_size_(wave_size) {}

  std::vector<CodePlace> From(uint64_t entry) {
    for (pending_ = {entry}; !pending_.empty();) {
      const uint64_t address = pending_.back();
      pending_.pop_back();
      const std::optional<CodePlace> place = Locate(address);
      if (place && reached_.insert({address, *place}).second) Follow(address, *place);
    }
    std::vector<CodePlace> places;
    places.reserve(reached_.size());
    for (const auto& [address, place] : reached_) places.push_back(place);
    return places;
  }

 private:
  std::optional<CodePlace> Locate(uint64_t address) const {
    const auto after = std::ranges::upper_bound(functions_, address, {}, &Function::start);
    if (after == functions_.begin()) return std::nullopt;
    const Function& function = *std::prev(after);
    if (address - function.start >= function.code.size()) return std::nullopt;
    return CodePlace{static_cast<size_t>(&function - functions_.data()), address - function.start};
  }

  void Follow(uint64_t address, CodePlace place) {
    const Function& function = functions_[place.function];
    const Flow flow = FindFlow(target_, wave_size_, std::span(function.code).subspan(place.offset));
    for (const uint64_t distance : flow.successors) pending_.push_back(address + distance);
    if (flow.computed_call && !std::exchange(has_called_, true)) {
      for (const Function& callee : functions_) {
        // Code that has only its section's name is padding or data.
        if (!callee.is_kernel && !callee.name.starts_with('.')) pending_.push_back(callee.start);
      }
    }
    // A function returns this way. A kernel cannot, so there it is a branch too far for 16 bits.
    if (flow.computed_jump && function.is_kernel && swept_.insert(place.function).second) {
      Sweep(function);
    }
  }

  void Sweep(const Function& function) {
    for (size_t offset = 0; offset < function.code.size();) {
      const auto decoded =
          InspectInstruction(target_, wave_size_, std::span(function.code).subspan(offset));
      if (decoded) pending_.push_back(function.start + offset);
      offset += decoded ? decoded->size : sizeof(uint32_t);
    }
  }

  const Target& target_;
  const std::vector<Function>& functions_;
  unsigned wave_size_;
  std::vector<uint64_t> pending_;
  std::map<uint64_t, CodePlace> reached_;
  std::set<size_t> swept_;
  bool has_called_ = false;
};

}  // namespace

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
      functions.push_back(
          {start.name, start.wave_size, {code.begin(), code.end()}, offset, start.is_kernel});
    }
  }
  std::ranges::sort(functions, {}, &Function::start);
  return functions;
}

std::vector<CodePlace> FindReachable(const Target& target, const std::vector<Function>& functions,
                                     uint64_t entry, unsigned wave_size) {
  return Walk(target, functions, wave_size).From(entry);
}

}  // namespace wavejit
