// Each line of a snippet starts with + if every lane is known to be active there, and else with -.

#include <string>

#include "absl/strings/str_split.h"
#include "test/jit/snippet.h"

namespace wavejit::jit {
namespace {

void CheckMarks(const std::string& snippet, unsigned wave_size = 32, bool starts_full = true) {
  std::string assembly;
  std::string expected;
  for (const absl::string_view line : absl::StrSplit(snippet, '\n', absl::SkipWhitespace())) {
    const size_t mark = line.find_first_not_of(' ');
    expected += line[mark];
    assembly += std::string(line.substr(mark + 1)) + '\n';
  }
  FlowGraph graph = ExploreSnippet(assembly, wave_size);
  graph.Analyze(starts_full, /*observed=*/false);
  std::string found;
  for (const FlowGraph::Node& node : graph.nodes) {
    for (const auto& each : node.instructions) found += each.has_all_lanes ? '+' : '-';
  }
  CHECK(found == expected);
}

TEST_CASE("EXEC is full again after nested branches") {
  CheckMarks(R"(
    + s_and_saveexec_b32 s4, vcc_lo
    - s_xor_b32 s4, exec_lo, s4
    - s_cbranch_execz other
    - s_mov_b32 s5, exec_lo
    - v_cmpx_eq_u32 0, v0
    - s_or_b32 exec_lo, exec_lo, s5
    - other: s_and_not1_saveexec_b32 s4, s4
    - s_or_b32 exec_lo, exec_lo, s4
    + s_endpgm)");
}

TEST_CASE("EXEC is full again after a loop that lanes leave one by one") {
  CheckMarks(R"(
    + s_mov_b64 s[4:5], 0
    - again: v_cmp_eq_u32 vcc, 0, v0
    - s_or_b64 s[4:5], vcc, s[4:5]
    - s_and_not1_b64 exec, exec, s[4:5]
    - s_cbranch_execnz again
    - s_or_b64 exec, exec, s[4:5]
    + s_endpgm)",
             64);
}

TEST_CASE("a saved mask is lost if one path changes half of it") {
  CheckMarks(R"(
    + s_and_saveexec_b64 s[4:5], vcc
    - s_cbranch_scc0 join
    - s_add_u32 s5, s5, 1
    - join: s_or_b64 exec, exec, s[4:5]
    - s_mov_b32 exec_lo, -1
    - s_endpgm)",
             64);
}

TEST_CASE("a partial wave is full only while the code makes it so") {
  CheckMarks(R"(
    - s_or_saveexec_b32 s4, -1
    + s_mov_b32 exec_lo, s4
    - s_endpgm)",
             32, /*starts_full=*/false);
}

}  // namespace
}  // namespace wavejit::jit
