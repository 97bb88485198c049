#include "test/pcode/specs.h"

namespace wavejit::pcode {
namespace {

std::string Instruction(const std::string& body) {
  return kPreamble + "valu v(a: u32, b: f32) -> (d: u32) {\n  " + body + "\n}\n";
}

// The bits that the checker gives a constant expression of a type.
uint64_t Constant(const std::string& type, const std::string& expression) {
  const Specs specs(kPreamble + "valu v() -> (d: " + type + ") = " + expression);
  const Generation generation = ValueOf(specs.Resolve("g"));
  Checker checker(generation, 32);
  const Node* node = ValueOf(checker.CheckInAnyEncoding(*generation.Find("v")))->body;
  while (!node->operands.empty()) node = node->operands.back();
  REQUIRE(node->op == Op::kConstant);
  return node->value;
}

TEST_CASE("Type errors give the file, line and column") {
  CheckMistake(Instruction("d = @b"), "expected u32, found f32");
  CheckMistake(Instruction("d = a + @b"), "expected u32, found f32");
  CheckMistake(Instruction("d = @missing"), "unknown name 'missing'");
  CheckMistake(Instruction("d = @0x100000000"), "does not fit in u32");
  CheckMistake(Instruction("d = @1.5"), "expected u32");
  CheckMistake(Instruction("if @a { d = 1 }"), "expected bool, found u32");
  CheckMistake(Instruction("let x = @a as u64"), "u32 and u64 differ in width");
  CheckMistake(Instruction("let x = b @& b"), "cannot apply '&' to f32");
  CheckMistake(Instruction("let x = a; @x = 2"), "'x' is not a 'var' or an output");
  CheckMistake(Instruction("d = [a, a][@2]"), "expected a constant from 0 to 1");
  CheckMistake(Instruction("d = [a, a][@a]"), "expected a constant");
  CheckMistake(Instruction("d = @min(a)"), "'min' takes 2 arguments, not 1");
  CheckMistake(Instruction("d = sqrt(@a)"), "'sqrt' does not take u32");
  CheckMistake(Instruction("let x = bf16(b) @+ bf16(b)"), "bf16 has no arithmetic");
  CheckMistake(Instruction("if flag { let x = a }; d = @x"), "unknown name 'x'");
  CheckMistake(kPreamble + "valu @v(c: u32) {}", "no encoding has the operands of v");
}

TEST_CASE("A traced function depends on nothing that its trace lacks") {
  for (const std::string other : {"sgpr(u32, 0)", "u32(flag)", "LANE"}) {
    CheckMistake(Instruction("d = step(a)") + "traced fn @step(x) = x + " + other,
                 "a traced function may use only its arguments and MODE");
  }
}

TEST_CASE("An error in a generic function names the use and the family member") {
  const std::string message = Specs(kPreamble +
                                    "fn low(x) = x & x\n"
                                    "valu v_{T}(a: T) -> (d: T) for T in [u32, f32] = low(a)")
                                  .Mistake();
  CHECK_THAT(message, HasText("t.pcode:10:15: cannot apply '&' to f32"));
  CHECK_THAT(message, HasText("in 'low', used at t.pcode:11:50"));
  CHECK_THAT(message, HasText("in v_f32 as 'plain'"));
}

TEST_CASE("Only the arm that a constant condition takes is checked") {
  const Specs specs(Instruction("if WAVE == 64 { d = b } else { d = a }"));
  CHECK(specs.Mistake("g", 32).empty());
  CHECK_THAT(specs.Mistake("g", 64), HasText("expected u32, found f32"));
  CheckMistake(Instruction("if flag { d = @b } else { d = a }"), "expected u32, found f32");
}

TEST_CASE("A literal takes the type of its place") {
  CHECK(Constant("u32", "~3") == 0xfffffffc);
  CHECK(Constant("i64", "-2") == 0xfffffffffffffffe);
  CHECK(Constant("f32", "1") == 0x3f800000);
  CHECK(Constant("f32", "0.1") == 0x3dcccccd);
  CHECK(Constant("f64", "-0.0") == 0x8000000000000000);
}

TEST_CASE("Operators bind as documented") {
  CHECK(Constant("u32", "2 + 3 * 4") == 14);
  CHECK(Constant("u32", "10 - 3 - 2") == 5);
  CHECK(Constant("u32", "1 << 2 + 1") == 8);
  CHECK(Constant("u32", "1 | 6 ^ 3 & 5") == 7);
  CHECK(Constant("u32", "6 & 3 == 2 ? 7 : 9") == 7);
  CHECK(Constant("u32", "true || true && false ? 1 : 2") == 1);
}

TEST_CASE("Endless recursion is an error") {
  CHECK_THAT(Specs(Instruction("d = f(a)") + "fn f(x) = f(x)").Mistake(), HasText("too deeply"));
  CHECK_THAT(Specs(Instruction("d = C") + "const C = C").Mistake(), HasText("too deeply"));
}

TEST_CASE("A run-time loop cannot write registers") {
  CheckMistake(kPreamble + "valu v() { @for i in 0..sgpr(u32, 0) { set_vgpr(vdst, i) } }",
               "can only compute and reach memory");
}

}  // namespace
}  // namespace wavejit::pcode
