#include <vector>

#include "test/pcode/specs.h"

namespace wavejit::pcode {
namespace {

using Names = std::vector<std::string>;

Names NamesIn(const Generation& generation) {
  Names names;
  for (const auto& entry : generation.definitions()) names.push_back(entry.first);
  return names;
}

std::string EncodingName(const Generation& generation, uint32_t word, std::string_view mnemonic,
                         bool second = false) {
  const Encoding* encoding = generation.EncodingOf({word}, *generation.Find(mnemonic), second);
  return std::string(encoding != nullptr ? encoding->name : "none");
}

TEST_CASE("A family declares every combination") {
  const Specs specs(kPreamble + R"(
    valu v_{op}_{T}(a: T, b: T) -> (d: T) for op in [min, max], T in [i32, u32] = op(a, b)
    valu v_mov{n}{tail}(a: T) -> (d: T) for (n, T) in [(1, u32), (2, u64)], tail in ["", "_x"] = a
  )");
  CHECK(specs.Mistake().empty());
  CHECK(NamesIn(ValueOf(specs.Resolve("g"))) == Names{"v_max_i32", "v_max_u32", "v_min_i32",
                                                      "v_min_u32", "v_mov1", "v_mov1_x", "v_mov2",
                                                      "v_mov2_x"});
}

TEST_CASE("A file may belong to several generations") {
  const Specs specs(kPreamble + R"(
    generation left extends g
    generation right extends g
    generation left, right
    valu v_shared(a: u32) -> (d: u32) = a
  )");
  CHECK(NamesIn(ValueOf(specs.Resolve("g"))).empty());
  CHECK(NamesIn(ValueOf(specs.Resolve("left"))) == Names{"v_shared"});
  CHECK(NamesIn(ValueOf(specs.Resolve("right"))) == Names{"v_shared"});
}

TEST_CASE("Mistakes in declarations have a place") {
  CheckMistake(kPreamble + "valu v_a() {}\nvalu @v_{x}() for x in [a] {}",
               "'v_a' is declared twice");
  CheckMistake(kPreamble + "valu @v_{y}() for x in [a] {}", "the family has no 'y'");
  CheckMistake(kPreamble + "alias @v_new = v_old", "there is no instruction 'v_old'");
  CheckMistake(kPreamble + "alias @v_a = v_b\nalias v_b = v_a", "there is no instruction");
  CheckMistake(kPreamble + "drop @v_old", "there is no 'v_old' to drop");
  CheckMistake(kPreamble + "fn @rounding(T) = 1", "already declared at t.pcode:2:");
  CHECK_THAT(Specs("generation g extends h").Mistake(), HasText("unknown generation 'h'"));
  CHECK_THAT(Specs("generation g extends h\ngeneration h extends g").Mistake(),
             HasText("extends itself"));
}

TEST_CASE("A generation is a difference from its parent") {
  const Specs specs(kPreamble + R"(
    valu v_{x}() for x in [kept, changed, dropped] {}
    generation next extends g
    drop v_dropped
    approximate valu v_changed(a: u32) {}
    valu v_added() {}
    alias v_renamed = v_kept
  )");
  const Generation parent = ValueOf(specs.Resolve("g"));
  const Generation next = ValueOf(specs.Resolve("next"));
  CHECK(NamesIn(parent) == Names{"v_changed", "v_dropped", "v_kept"});
  CHECK(NamesIn(next) == Names{"v_added", "v_changed", "v_kept"});
  CHECK_FALSE(parent.Find("v_changed")->HasOperand("a"));
  CHECK(next.Find("v_changed")->HasOperand("a"));
  CHECK(next.Find("v_renamed") == next.Find("v_kept"));
  CHECK(parent.Find("v_renamed") == nullptr);
}

TEST_CASE("Of a generation's marks, its heirs keep only what is inferred") {
  const Specs specs(kPreamble + R"(
    approximate valu v_{x}() for x in [dot_a, dot_b, other] {}
    modelled v_dot*
    inferred v_*_{x} for x in [a, b]
    measured v_dot_b
    generation next extends g
  )");
  const Generation own = ValueOf(specs.Resolve("g"));
  const Generation next = ValueOf(specs.Resolve("next"));
  CHECK(own.Find("v_dot_a")->evidence == Evidence::kInferred);
  CHECK(own.Find("v_dot_b")->evidence == Evidence::kMeasured);
  CHECK(own.Find("v_other")->evidence == Evidence::kManual);
  CHECK(next.Find("v_dot_b")->evidence == Evidence::kInferred);
  CHECK_FALSE(own.Find("v_dot_a")->IsApproximate());
  CHECK(own.Find("v_dot_a")->IsApproximate(kFastMatrices));
  CHECK(next.Find("v_dot_a")->IsApproximate());
  CheckMistake(kPreamble + "measured @v_none*", "there is no instruction 'v_none*'");
}

TEST_CASE("A name declared again is replaced inside the parent's code too") {
  const Specs specs(kPreamble + R"(
    const Word = u32
    valu v(a: Word) -> (d: u32) = a
    generation next extends g
    const Word = u64
  )");
  CHECK(specs.Mistake("g").empty());
  CHECK_THAT(specs.Mistake("next"), HasText("expected u32, found u64"));
}

TEST_CASE("The matching encoding that fixes the most bits is used") {
  const Specs specs(kPreamble + R"(
    encoding special for valu extends plain { match src0 == 250 }
    encoding with_b for valu extends plain { requires b }
    encoding partner for valu extends plain { second }
    valu v_one(a: u32) {}
    valu v_two(a: u32, b: u32) {}
    generation next extends g
    drop encoding with_b
    encoding special { match src0 == 233 }
  )");
  const Generation parent = ValueOf(specs.Resolve("g"));
  CHECK(EncodingName(parent, 1, "v_one") == "plain");
  CHECK(EncodingName(parent, 250, "v_one") == "special");
  CHECK(EncodingName(parent, 1, "v_two") == "with_b");
  CHECK(EncodingName(parent, 250, "v_two") == "special");
  CHECK(EncodingName(parent, 1, "v_one", /*second=*/true) == "partner");
  CHECK(EncodingName(parent, 1U << 31, "v_one") == "none");
  const Generation next = ValueOf(specs.Resolve("next"));
  CHECK(EncodingName(next, 1, "v_two") == "plain");
  CHECK(EncodingName(next, 250, "v_one") == "plain");
  CHECK(EncodingName(next, 233, "v_one") == "special");
}

TEST_CASE("Encodings that tie on some word are an error") {
  const std::string message =
      Specs(kPreamble + "encoding rival for valu { match 30 == 1 }").Mistake();
  CHECK_THAT(message, HasText("t.pcode:"));
  CHECK_THAT(message, HasText("clashes with"));
  CHECK_THAT(message, HasText("'rival'"));
  CHECK_THAT(message, HasText("'plain'"));
  CHECK(Specs(kPreamble + "encoding other for valu { match 31 == 1 }").Mistake().empty());
}

TEST_CASE("Mistakes in encodings have a place") {
  CheckMistake(kPreamble + "encoding e for valu { match @3:0 == 16 }", "does not fit");
  CheckMistake(kPreamble + "encoding e for valu { match @op == 1 }", "'e' has no field 'op'");
  CheckMistake(kPreamble + "encoding @e for valu extends f {}", "unknown encoding 'f'");
  CheckMistake(kPreamble + "encoding @e for valu extends e {}", "'e' extends itself");
}

}  // namespace
}  // namespace wavejit::pcode
