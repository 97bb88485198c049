// Each file in test/jit/passes is named for a pass. It has wave IR, then a line of =, and then what
// that pass must make of it.

#include "jit/passes/passes.h"

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "jit/ir/rewriter.h"
#include "jit/ir/text.h"
#include "jit/ir/verifier.h"
#include "test/catch.h"

namespace wavejit::jit::ir {
namespace {

Function Verified(const std::string& text) {
  Function function = ValueOf(Parse(text));
  REQUIRE(Verify(function).ToString() == "OK");
  return function;
}

// What a pass gets that has nothing to do. The last two need their nodes placed.
Function Prepared(const std::string& text, const Pass& pass) {
  Function function = Verified(text);
  Rewriter(function).Run();
  PassContext context;
  if (pass.run == FormRuns || pass.run == CutPieces) PlaceNodes(function, context);
  return function;
}

std::string After(const Pass& pass, const std::string& text) {
  Function function = Prepared(text, pass);
  PassContext context = {.lds_bytes = 1024};
  pass.run(function, context);
  REQUIRE(Verify(function).ToString() == "OK");
  return Print(function);
}

TEST_CASE("each pass rewrites its examples") {
  std::set<std::string> tested = {"pieces"};
  for (const auto& file : std::filesystem::directory_iterator("test/jit/passes")) {
    INFO(file.path());
    const std::string stem = file.path().stem();
    const std::string name = stem.substr(0, stem.find('_'));
    const auto pass = std::ranges::find(RegionPasses(), name, &Pass::name);
    REQUIRE(pass != RegionPasses().end());
    std::ostringstream text;
    text << std::ifstream(file.path()).rdbuf();
    const std::pair<std::string, std::string> halves = absl::StrSplit(text.str(), "========\n");
    const auto& [input, expected] = halves;
    const std::string output = After(*pass, input);
    CHECK(output == expected);
    CHECK(output != Print(Prepared(input, *pass)));
    tested.insert(name);
  }
  for (const Pass& pass : RegionPasses()) CHECK(tested.contains(std::string(pass.name)));
}

TEST_CASE("a long block is cut into pieces") {
  std::string text = "code wave32\nb0:\n  v0 = read_vector u32 #1 0\n";
  constexpr int kLength = 10'000;
  for (int i = 0; i < kLength; ++i) text += absl::StrFormat("  v%d = mul u32 v%d, v0\n", i + 1, i);
  text += absl::StrFormat("  write_vector #1 0, -1, v%d\n  leave 0L, 0\n", kLength);
  const std::string output = After(RegionPasses().back(), text);
  CHECK_THAT(output, HasText("in piece 4"));
  CHECK(output.find("in piece 20") == std::string::npos);
}

TEST_CASE("the text of a function parses to the same function") {
  for (const auto& file : std::filesystem::directory_iterator("test/jit/passes")) {
    std::ostringstream text;
    text << std::ifstream(file.path()).rdbuf();
    const std::string once = Print(Verified(text.str().substr(0, text.str().find("========"))));
    CHECK(Print(Verified(once)) == once);
  }
}

TEST_CASE("bad text and bad IR are refused with their cause") {
  const auto problem = [](const std::string& lines) {
    absl::StatusOr<Function> function = Parse("code wave32\nb0:\n" + lines + "\nleave 0L, 0\n");
    return (function.ok() ? Verify(*function) : function.status()).ToString();
  };
  CHECK_THAT(problem("s0 = frobnicate u32 1"), HasText("line 3: no operation"));
  CHECK_THAT(problem("write_scalar 0, s9"), HasText("'s9' is no number or known name"));
  CHECK_THAT(problem("v0 = read_vector u32 0\nwrite_scalar 0, v0"),
             HasText("needs a uniform operand"));
  CHECK_THAT(problem("s0 = read_scalar u32 0\ns1 = add u32 s0, 1L\nwrite_scalar 0, s1"),
             HasText("wrong width"));
}

}  // namespace
}  // namespace wavejit::jit::ir
