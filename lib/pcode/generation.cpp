#include "lib/pcode/generation.h"

#include <fnmatch.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <mutex>

#include "absl/container/flat_hash_set.h"
#include "lib/pcode/encoding_table.h"
#include "lib/pcode/parser.h"

namespace wavejit::pcode {
namespace {

using Bindings = std::vector<Definition::Binding>;

constexpr size_t kMaxFamilyMembers = 4096;
constexpr int kMaxAliasChain = 8;

std::vector<Bindings> Members(const Family& family) {
  std::vector<Bindings> members(1);
  for (const FamilyAxis& axis : family.axes) {
    if (members.size() * axis.rows.size() > kMaxFamilyMembers) {
      throw Error(family.where, "this family has too many members");
    }
    std::vector<Bindings> longer;
    for (const Bindings& member : members) {
      for (const std::vector<Expr>& row : axis.rows) {
        Bindings& bindings = longer.emplace_back(member);
        for (size_t i = 0; i < row.size(); ++i) bindings.push_back({axis.variables[i], &row[i]});
      }
    }
    members = std::move(longer);
  }
  return members;
}

std::string Fill(std::string_view pattern, const Bindings& bindings, const Location& where) {
  std::string name;
  for (size_t open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{')) {
    const size_t close = pattern.find('}', open);
    if (close == std::string_view::npos) throw Error(where, "unclosed '{' in a mnemonic");
    const std::string_view variable = pattern.substr(open + 1, close - open - 1);
    const auto found = std::ranges::find(bindings, variable, &Definition::Binding::variable);
    if (found == bindings.end()) throw Error(where, "the family has no " + Quoted(variable));
    if (found->item->kind > Expr::kString) {
      throw Error(found->item->where, "only a name, number or string can be part of a mnemonic");
    }
    name.append(pattern.substr(0, open)).append(found->item->text);
    pattern.remove_prefix(close + 1);
  }
  return name.append(pattern);
}

// The generation and its ancestors, oldest first.
std::vector<const GenerationDecl*> Lineage(const Syntax& syntax, std::string_view name) {
  std::vector<const GenerationDecl*> lineage;
  Location where{"specs"};
  while (!name.empty()) {
    const auto found = std::ranges::find(syntax, name, &GenerationDecl::name);
    if (found == syntax.end()) throw Error(where, "unknown generation " + Quoted(name));
    if (lineage.size() == syntax.size()) throw Error(where, Quoted(name) + " extends itself");
    lineage.insert(lineage.begin(), &*found);
    where = found->where;
    name = found->parent;
  }
  return lineage;
}

FunctionDecl::Role SharedRole(FunctionDecl::Role role) {
  return role == FunctionDecl::kConstant ? FunctionDecl::kFunction : role;
}

}  // namespace

void FunctionTable::Add(const std::vector<FunctionDecl>& functions) {
  for (const FunctionDecl& function : functions) {
    const FunctionDecl*& slot = table_[{SharedRole(function.role), function.name}];
    if (!std::less()(slot, functions.data()) && std::less()(slot, &function)) {
      throw Error(function.where,
                  Quoted(function.name) + " is already declared at " + slot->where.ToString());
    }
    slot = &function;
  }
}

const FunctionDecl* FunctionTable::Find(FunctionDecl::Role role, std::string_view name) const {
  const auto found = table_.find({SharedRole(role), name});
  return found == table_.end() ? nullptr : found->second;
}

bool Definition::HasOperand(std::string_view operand) const {
  const auto named = [&](const Parameter& parameter) { return parameter.name == operand; };
  return std::ranges::any_of(decl->inputs, named) || std::ranges::any_of(decl->outputs, named);
}

bool Encoding::Matches(const Words& words) const {
  for (size_t i = 0; i < words.size(); ++i) {
    if ((words[i] & mask[i]) != value[i]) return false;
  }
  return true;
}

bool Encoding::Admits(const Definition& definition) const {
  return std::ranges::all_of(required,
                             [&](std::string_view name) { return definition.HasOperand(name); });
}

unsigned Encoding::Specificity() const {
  unsigned bits = 0;
  for (const uint32_t word : mask) bits += std::popcount(word);
  return bits * 16 + required.size();
}

absl::StatusOr<Generation> Generation::Resolve(const Syntax& syntax, std::string_view name) {
  return Guarded([&] {
    Generation generation;
    EncodingTable encodings;
    for (const GenerationDecl* decl : Lineage(syntax, name)) {
      generation.functions_.Add(decl->functions);
      generation.ApplyInstructions(*decl);
      for (const MarkDecl& mark : decl->marks) {
        if (mark.kind == MarkDecl::kInferred || decl->name == name) generation.ApplyMark(mark);
      }
      encodings.Apply(*decl);
    }
    generation.encodings_ = encodings.Flatten();
    // Reports name an approximate instruction by its definition, so an alias gets one of its own.
    for (const auto& [alias, target] : std::map(generation.aliases_)) {
      const Definition* definition = generation.Find(alias);
      if (definition == nullptr || !definition->decl->approximate) continue;
      (generation.definitions_[alias] = *definition).name = alias;
      generation.aliases_.erase(alias);
    }
    return generation;
  });
}

void Generation::ApplyInstructions(const GenerationDecl& decl) {
  const auto remove = [&](const std::string& name) {
    return definitions_.erase(name) + aliases_.erase(name) != 0;
  };
  for (const Family& family : decl.dropped_instructions) {
    for (const Bindings& bindings : Members(family)) {
      const std::string name = Fill(family.pattern, bindings, family.where);
      if (!remove(name)) throw Error(family.where, "there is no " + Quoted(name) + " to drop");
    }
  }
  absl::flat_hash_set<std::string> declared;
  const auto declare = [&](const Family& family, const Bindings& bindings) {
    std::string name = Fill(family.pattern, bindings, family.where);
    if (!declared.insert(name).second)
      throw Error(family.where, Quoted(name) + " is declared twice");
    remove(name);
    return name;
  };
  for (const InstructionDecl& instruction : decl.instructions) {
    for (Bindings& bindings : Members(instruction.family)) {
      const std::string name = declare(instruction.family, bindings);
      definitions_[name] = {name, &instruction, std::move(bindings)};
    }
  }
  std::vector<std::pair<std::string, Location>> targets;
  for (const AliasDecl& alias : decl.aliases) {
    for (const Bindings& bindings : Members(alias.family)) {
      targets.emplace_back(Fill(alias.target, bindings, alias.family.where), alias.family.where);
      aliases_[declare(alias.family, bindings)] = targets.back().first;
    }
  }
  for (const auto& [target, where] : targets) {
    if (Find(target) == nullptr) throw Error(where, "there is no instruction " + Quoted(target));
  }
}

void Generation::ApplyMark(const MarkDecl& mark) {
  for (const Bindings& bindings : Members(mark.family)) {
    const std::string pattern = Fill(mark.family.pattern, bindings, mark.family.where);
    const std::string prefix = pattern.substr(0, pattern.find('*'));
    bool matches = false;
    const auto try_name = [&](const std::string& name) {
      if (fnmatch(pattern.c_str(), name.c_str(), 0) != 0 || Find(name) == nullptr) return;
      matches = true;
      Definition& definition = definitions_.at(Find(name)->name);
      if (mark.kind == MarkDecl::kModelled) {
        definition.is_modelled = true;
      } else {
        definition.evidence =
            mark.kind == MarkDecl::kMeasured ? Evidence::kMeasured : Evidence::kInferred;
      }
    };
    // Every process resolves a generation, so only names with the right start are tried.
    const auto try_names = [&](const auto& sorted) {
      for (auto at = sorted.lower_bound(prefix);
           at != sorted.end() && at->first.starts_with(prefix); ++at)
        try_name(at->first);
    };
    try_names(definitions_);
    try_names(aliases_);
    if (!matches) throw Error(mark.family.where, "there is no instruction " + Quoted(pattern));
  }
}

const Definition* Generation::Find(std::string_view mnemonic) const {
  for (int step = 0; step < kMaxAliasChain; ++step) {
    const auto alias = aliases_.find(mnemonic);
    if (alias == aliases_.end()) break;
    mnemonic = alias->second;
  }
  const auto found = definitions_.find(mnemonic);
  return found == definitions_.end() ? nullptr : &found->second;
}

const Encoding* Generation::EncodingOf(const Words& words, const Definition& definition,
                                       bool second) const {
  const auto found = std::ranges::find_if(encodings_, [&](const Encoding& encoding) {
    return encoding.second == second && encoding.Matches(words) && encoding.Admits(definition);
  });
  return found == encodings_.end() ? nullptr : &*found;
}

absl::StatusOr<const Generation*> EmbeddedGeneration(std::string_view name) {
  static const auto* const syntax = new absl::StatusOr<Syntax>(Parse(EmbeddedSpecs()));
  static auto* const resolved = new std::map<std::string, Generation, std::less<>>;
  static std::mutex mutex;
  if (!syntax->ok()) return syntax->status();
  const std::scoped_lock lock(mutex);
  auto found = resolved->find(name);
  if (found == resolved->end()) {
    absl::StatusOr<Generation> generation = Generation::Resolve(**syntax, name);
    if (!generation.ok()) return generation.status();
    found = resolved->emplace(name, *std::move(generation)).first;
  }
  return &found->second;
}

}  // namespace wavejit::pcode
