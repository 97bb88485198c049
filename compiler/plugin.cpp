#include "compiler/plugin.h"

#include "compiler/compiler.h"
#include "lib/isa/assembler.h"
#include "lib/support/status_macros.h"

namespace wavejit::compiler {
namespace {

absl::StatusOr<std::unique_ptr<PatternSet>> DeriveFor(const std::string& name) {
  WAVEJIT_ASSIGN_OR_RETURN(const Target* target, FindCompilerTarget(name));
  WAVEJIT_ASSIGN_OR_RETURN(const pcode::Generation* generation,
                           pcode::EmbeddedGeneration(target->generation));
  return std::make_unique<PatternSet>(*target, *generation);
}

absl::StatusOr<std::string> CompileRequest(const Request& request) {
  WAVEJIT_ASSIGN_OR_RETURN(const auto patterns, DeriveFor(request.target));
  const SourceOptions options = {
      .target = request.target, .clang_options = request.clang_options, .kernel = request.kernel};
  WAVEJIT_ASSIGN_OR_RETURN(std::string assembly,
                           CompileToAssembly(request.path, options, *patterns));
  // Assembly is checked too, so that a file that is written is one that assembles.
  WAVEJIT_ASSIGN_OR_RETURN(const auto object, Assemble(assembly, {}));
  if (request.wants_assembly) return assembly;
  WAVEJIT_ASSIGN_OR_RETURN(const auto linked, LinkWithClang(object, request.target));
  return std::string(linked.begin(), linked.end());
}

absl::StatusOr<std::vector<Selection>> ListSelections(const std::string& target) {
  WAVEJIT_ASSIGN_OR_RETURN(const auto derived, DeriveFor(target));
  std::map<std::string, Selection> by_mnemonic;
  for (const auto& [mnemonic, reason] : derived->reasons())
    by_mnemonic[mnemonic] = {mnemonic, {}, reason};
  for (const Pattern& pattern : derived->patterns()) {
    Selection& selection = by_mnemonic[pattern.mnemonic];
    selection.mnemonic = pattern.mnemonic;
    selection.patterns.push_back(pattern.Describe());
  }
  const auto selections = llvm::make_second_range(by_mnemonic);
  return std::vector(selections.begin(), selections.end());
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Plugin wavejit_compiler_plugin = {CompileRequest,
                                                                                  ListSelections};

}  // namespace wavejit::compiler
