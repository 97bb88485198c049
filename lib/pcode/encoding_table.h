#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "lib/pcode/generation.h"

namespace wavejit::pcode {

// Gathers encodings over a line of generations, then resolves their inheritance. Throws Error.
class EncodingTable {
 public:
  void Apply(const GenerationDecl& generation);
  // The encodings that have a unit, the most specific first. Two that clash are an error.
  std::vector<Encoding> Flatten() const;

 private:
  using Layers = std::vector<const EncodingDecl*>;

  void Collect(std::string_view name, const Location& where, size_t depth, Layers& layers) const;

  std::map<std::string_view, Layers> declarations_;  // A declaration, then its amendments.
};

}  // namespace wavejit::pcode
