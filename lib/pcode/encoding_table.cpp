#include "lib/pcode/encoding_table.h"

#include <algorithm>

namespace wavejit::pcode {
namespace {

BitRange FieldBits(const Encoding& encoding, std::string_view field, const Location& where) {
  const auto found = encoding.fields.find(field);
  if (found == encoding.fields.end()) {
    throw Error(where, Quoted(encoding.name) + " has no field " + Quoted(field));
  }
  return found->second;
}

void ApplyMatch(const EncodingDecl::Match& match, Encoding& encoding) {
  const BitRange bits =
      match.field.empty() ? match.bits : FieldBits(encoding, match.field, match.where);
  if (uint64_t{match.value} >> bits.width != 0) throw Error(match.where, "the value does not fit");
  uint32_t& value = encoding.value[bits.low / 32];
  value = (value & ~MaskOf(bits)) | match.value << bits.low % 32;
  encoding.mask[bits.low / 32] |= MaskOf(bits);
}

bool Clash(const Encoding& a, const Encoding& b) {
  if (a.second != b.second || a.Specificity() != b.Specificity() || a.required != b.required) {
    return false;
  }
  for (size_t i = 0; i < a.mask.size(); ++i) {
    if (((a.value[i] ^ b.value[i]) & a.mask[i] & b.mask[i]) != 0) return false;
  }
  return true;
}

}  // namespace

void EncodingTable::Apply(const GenerationDecl& generation) {
  for (const std::string_view name : generation.dropped_encodings) {
    if (declarations_.erase(name) == 0) {
      throw Error(generation.where, "there is no encoding " + Quoted(name) + " to drop");
    }
  }
  for (const EncodingDecl& decl : generation.encodings) declarations_[decl.name].push_back(&decl);
}

void EncodingTable::Collect(std::string_view name, const Location& where, size_t depth,
                            Layers& layers) const {
  const auto found = declarations_.find(name);
  if (found == declarations_.end()) throw Error(where, "unknown encoding " + Quoted(name));
  if (depth > declarations_.size()) throw Error(where, Quoted(name) + " extends itself");
  // A part that two parents share comes before both, so that it undoes neither's changes.
  if (std::ranges::find(layers, found->second.front()) != layers.end()) return;
  for (const EncodingDecl* decl : found->second) {
    for (const std::string_view parent : decl->parents) {
      Collect(parent, decl->where, depth + 1, layers);
    }
  }
  layers.insert(layers.end(), found->second.begin(), found->second.end());
}

std::vector<Encoding> EncodingTable::Flatten() const {
  std::vector<Encoding> encodings;
  for (const auto& [name, own] : declarations_) {
    if (std::ranges::none_of(own, [](const EncodingDecl* d) { return d->unit.has_value(); })) {
      continue;
    }
    Encoding& encoding = encodings.emplace_back(Encoding{name, own.back()->where});
    Layers layers;
    Collect(name, encoding.where, 0, layers);
    for (const EncodingDecl* layer : layers) {
      encoding.unit = layer->unit.value_or(encoding.unit);
      encoding.second |= layer->second;
      encoding.functions.Add(layer->functions);
      for (const std::string_view operand : layer->required) encoding.required.push_back(operand);
      for (const auto& field : layer->fields) encoding.fields[field.name] = field.bits;
    }
    for (const EncodingDecl* layer : layers) {
      for (const auto& match : layer->matches) ApplyMatch(match, encoding);
      for (const auto& [field, value] : layer->spare) {
        encoding.spare.emplace_back(FieldBits(encoding, field, layer->where), value);
      }
    }
  }
  std::ranges::sort(encodings, std::greater(), &Encoding::Specificity);
  for (size_t i = 0; i < encodings.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (Clash(encodings[i], encodings[j])) {
        throw Error(encodings[i].where,
                    Quoted(encodings[i].name) + " clashes with " + Quoted(encodings[j].name));
      }
    }
  }
  return encodings;
}

}  // namespace wavejit::pcode
