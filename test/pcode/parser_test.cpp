#include <random>

#include "absl/strings/str_replace.h"
#include "test/pcode/specs.h"

namespace wavejit::pcode {
namespace {

TEST_CASE("Syntax errors give the file, line and column") {
  CheckMistake("@const x = 1", "expected 'generation'");
  CheckMistake("generation g\n\n# note\nconst x = 1 @$ 2", "unexpected character '$'");
  CheckMistake("generation g\nconst @= 1", "expected a name, found '='");
  CheckMistake("generation g\nconst x = 1 @2", "expected the end of the line");
  CheckMistake("generation g\nconst x = 1 +\n  @)", "expected an expression");
  CheckMistake("generation g\nfn f() {\n  1\n@", "the end of the file");
  CheckMistake("generation g\nvalu v{x}() for x in [@\"a] {}", "unclosed string");
  CheckMistake("generation g\nvalu v{x}() for (x, y) in [(a, b), @(c)] {}", "wrong number");
  CheckMistake("generation g\nencoding e { fields f @35:28 }", "within one dword");
  CheckMistake("generation g\nencoding e { @field f 3:0 }", "a member of an encoding");
}

TEST_CASE("A statement goes on past an open bracket, an operator or a comma") {
  CHECK(Specs(kPreamble + R"(valu v(a: u32,
                                    b: u32) -> (d: u32) {
    let x = min(
        a, b); let y = x +  # A comment does not end it either.
        b
    d = y
  })")
            .Mistake()
            .empty());
}

TEST_CASE("CRLF line ends change nothing") {
  CheckMistake(
      absl::StrReplaceAll(kPreamble + "valu v() -> (d: u32) {\n  d = @no\n}\n", {{"\n", "\r\n"}}),
      "unknown name 'no'");
}

TEST_CASE("Deep nesting is an error, not a stack overflow") {
  const std::string piece = GENERATE("(", "-", "[", "1 + ", "if true {");
  std::string text = "generation g\nconst x = ";
  for (int i = 0; i < 100000; ++i) text += piece;
  CHECK_THAT(Specs(text).Mistake(), HasText("nested too deeply"));
}

TEST_CASE("Every mistake in randomly damaged pcode has a place") {
  const std::string original = kPreamble + R"(
    fn twice(x) = x + x
    valu v_{op}_{T}(a: T, b: T) -> (d: T) for op in [min, max], T in [i32, u32] {
      var parts = [for i in 0..2: a]
      if flag { parts[1] = twice(b) } else { parts[0] = T(a[7:0]) }
      d = a < b ? op(parts[0], parts[1]) : (a as f32 * 2.0) as T
    })";
  REQUIRE(Specs(original).Mistake().empty());
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    std::string text = original;
    const size_t from = 13 + random() % (text.size() - 13);  // After "generation g".
    const size_t length = random() % 4;
    const size_t source = random() % text.size();
    text.replace(from, length, original.substr(source, random() % 4));
    const std::string message = Specs(text).Mistake();
    CAPTURE(seed, text, message);
    REQUIRE((message.empty() || message.starts_with("t.pcode:")));
  }
}

}  // namespace
}  // namespace wavejit::pcode
