#include "runtime/device/sqtt_classes.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"
#include "specs/embedded.h"

namespace wavejit::device {
namespace {

// The first rule that matches a mnemonic holds.
struct Rule {
  llvm::Regex mnemonic;
  std::optional<int64_t> layout;
  SqttClass first;
  // A memory instruction's class counts the VGPRs that it sends, within these bounds.
  int64_t fewest_sources = 0;
  int64_t most_sources = 0;
};

struct Table {
  std::map<std::string, unsigned> layouts;  // By generation.
  std::vector<Rule> rules;
};

Rule ReadRule(const llvm::json::Object& row) {
  const SqttKind kind = llvm::StringSwitch<SqttKind>(row.getString("packet").value_or(""))
                            .Case("none", SqttKind::kNone)
                            .Case("immediate", SqttKind::kImmediate)
                            .Case("valu", SqttKind::kValu)
                            .Case("inst", SqttKind::kInst)
                            .Case("branch", SqttKind::kBranch)
                            .Case("jump", SqttKind::kJump)
                            .Case("barrier_wait", SqttKind::kBarrierWait)
                            .Default(SqttKind::kUnsupported);
  Rule rule = {llvm::Regex("^(" + row.getString("match").value_or("").str() + ")$"),
               row.getInteger("layout"),
               {kind, static_cast<unsigned>(row.getInteger("class").value_or(0))}};
  if (const llvm::json::Array* sources = row.getArray("sources")) {
    rule.fewest_sources = sources->front().getAsInteger().value_or(0);
    rule.most_sources = sources->back().getAsInteger().value_or(0);
  }
  return rule;
}

Table ReadTable() {
  const auto file = std::ranges::find(EmbeddedSpecs(), "specs/thread_traces.json", &SpecFile::path);
  const llvm::json::Value root = llvm::cantFail(llvm::json::parse(file->text));
  Table table;
  for (const auto& [generation, layout] : *root.getAsObject()->getObject("layouts")) {
    table.layouts[generation.str()] = layout.getAsInteger().value_or(0);
  }
  for (const llvm::json::Value& row : *root.getAsObject()->getArray("rules")) {
    table.rules.push_back(ReadRule(*row.getAsObject()));
  }
  return table;
}

const Table& TheTable() {
  static const auto& table = *new Table(ReadTable());
  return table;
}

// The facts' own list names a register once, even if it is both the address and the data.
int64_t CountVectorSources(const jit::Facts& facts) {
  int64_t count = 0;
  for (llvm::StringRef word : llvm::drop_begin(llvm::split(facts.text, ' '))) {
    if (!word.consume_front("v")) continue;
    word.consume_front("[");
    int64_t first = 0;
    if (word.consumeInteger(10, first)) continue;
    int64_t last = first;
    if (word.consume_front(":")) word.consumeInteger(10, last);
    count += last - first + 1;
  }
  return count - std::ssize(facts.vector_writes);
}

}  // namespace

std::optional<unsigned> SqttLayoutOf(const Target& target) {
  const auto found = TheTable().layouts.find(target.generation);
  return found == TheTable().layouts.end() ? std::nullopt : std::optional(found->second);
}

SqttClass Classify(unsigned layout, const jit::Facts& facts) {
  const llvm::StringRef mnemonic = llvm::StringRef(facts.text).split(' ').first;
  for (const Rule& rule : TheTable().rules) {
    if (rule.layout.value_or(layout) != layout || !rule.mnemonic.match(mnemonic)) continue;
    SqttClass found = rule.first;
    found.number += std::clamp(CountVectorSources(facts), rule.fewest_sources, rule.most_sources) -
                    rule.fewest_sources;
    return found;
  }
  return {};
}

}  // namespace wavejit::device
