#include "lib/pcode/parser.h"

#include <algorithm>

#include "lib/isa/disassembler.h"
#include "lib/pcode/expression_parser.h"
#include "lib/pcode/number.h"

namespace wavejit::pcode {
namespace {

class FileParser : ExpressionParser {
 public:
  FileParser(const SpecFile& file, Syntax& syntax) : ExpressionParser(file), syntax_(syntax) {}

  void Run() {
    for (SkipSeparators(); Peek().kind != Token::kFileEnd;) {
      if (!Accept("generation")) Fail("'generation'");
      std::vector<std::string_view> names;
      do {
        names.push_back(Generation().name);
      } while (Accept(","));
      EndStatement();
      const size_t first = Place();
      for (const std::string_view name : names) {
        GenerationDecl& generation = *std::ranges::find(syntax_, name, &GenerationDecl::name);
        for (GoTo(first); Peek().kind != Token::kFileEnd && Peek().text != "generation";
             EndStatement()) {
          Declaration(generation);
        }
      }
    }
  }

 private:
  GenerationDecl& Generation() {
    const Location where = Peek().where;
    const std::string_view name = Name();
    const auto found = std::ranges::find(syntax_, name, &GenerationDecl::name);
    GenerationDecl& generation =
        found != syntax_.end() ? *found
                               : syntax_.emplace_back(GenerationDecl{.name = name, .where = where});
    if (Accept("extends")) {
      if (!generation.parent.empty()) throw Error(where, Quoted(name) + " already has a parent");
      generation.parent = Name();
      generation.where = where;
    }
    return generation;
  }

  void Declaration(GenerationDecl& generation) {
    if (AcceptFunction(generation.functions)) return;
    if (Accept("encoding")) {
      generation.encodings.push_back(Encoding());
    } else if (Accept("alias")) {
      AliasDecl alias{Pattern()};
      Expect("=");
      alias.target = Pattern().pattern;
      Axes(alias.family);
      generation.aliases.push_back(std::move(alias));
    } else if (const auto kind = AcceptOneOf({"measured", "inferred", "modelled"})) {
      Axes(generation.marks.emplace_back(static_cast<MarkDecl::Kind>(*kind), Pattern()).family);
    } else if (!Accept("drop")) {
      generation.instructions.push_back(Instruction());
    } else if (Accept("encoding")) {
      Names(generation.dropped_encodings);
    } else {
      Axes(generation.dropped_instructions.emplace_back(Pattern()));
    }
  }

  bool AcceptFunction(std::vector<FunctionDecl>& functions) {
    const bool is_traced = Accept("traced");
    if (is_traced) Expect("fn");
    const std::optional<size_t> role =
        is_traced ? FunctionDecl::kFunction : AcceptOneOf({"const", "fn", "in", "out"});
    if (!role) return false;
    FunctionDecl function{.role = static_cast<FunctionDecl::Role>(*role), .where = Peek().where};
    function.is_traced = is_traced;
    function.name = Name();
    if (function.role != FunctionDecl::kConstant) function.parameters = Parameters();
    function.body = Accept("=") ? Expression() : Block();
    functions.push_back(std::move(function));
    return true;
  }

  std::vector<Parameter> Parameters() {
    std::vector<Parameter> parameters;
    Expect("(");
    List(")", [&] {
      const Location where = Peek().where;
      Parameter& parameter = parameters.emplace_back(Parameter{.name = Name(), .where = where});
      if (Accept(":")) parameter.type = Expression();
    });
    return parameters;
  }

  InstructionDecl Instruction() {
    const char* start = Peek().text.begin();
    InstructionDecl instruction{.approximate = Accept("approximate")};
    instruction.unit = ReadUnit("a declaration");
    instruction.family = Pattern();
    instruction.inputs = Parameters();
    if (Accept("->")) instruction.outputs = Parameters();
    Axes(instruction.family);
    const Location where = Peek().where;
    if (Accept("=")) {
      if (instruction.outputs.size() != 1) throw Error(where, "'=' needs exactly one output");
      const Expr output{Expr::kName, where, instruction.outputs[0].name};
      instruction.body = {Expr::kAssign, where, "", {output, Expression()}};
    } else {
      instruction.body = Block();
    }
    instruction.source = {start, Previous().text.end()};
    return instruction;
  }

  Family Pattern() {
    const Token& first = Peek();
    if (first.kind != Token::kName && first.text != "{") Fail("a mnemonic");
    const auto is_part = [](const Token& token) {
      return token.kind == Token::kName || token.kind == Token::kNumber || token.text == "{" ||
             token.text == "}" || token.text == "*";
    };
    Take();
    while (Touching() && is_part(Peek())) Take();
    return {{first.text.begin(), Previous().text.end()}, {}, first.where};
  }

  void Axes(Family& family) {
    if (!AcceptAcrossLines("for")) return;
    do {
      FamilyAxis& axis = family.axes.emplace_back();
      const bool tuples = Accept("(");
      if (tuples) {
        List(")", [&] { axis.variables.push_back(Name()); });
      } else {
        axis.variables.push_back(Name());
      }
      if (!AcceptAcrossLines("in")) Fail("'in'");
      Expect("[");
      List("]", [&] {
        const Location where = Peek().where;
        std::vector<Expr>& row = axis.rows.emplace_back();
        if (tuples) {
          Expect("(");
          List(")", [&] { row.push_back(Expression()); });
        } else {
          row.push_back(Expression());
        }
        if (row.size() != axis.variables.size()) throw Error(where, "wrong number of items");
      });
    } while (Accept(","));
  }

  EncodingDecl Encoding() {
    EncodingDecl encoding{.where = Peek().where};
    encoding.name = Name();
    if (Accept("for")) encoding.unit = ReadUnit("a unit");
    if (Accept("extends")) Names(encoding.parents);
    Expect("{");
    for (SkipSeparators(); !Accept("}"); EndStatement()) {
      if (Accept("match")) {
        encoding.matches.push_back(Match());
      } else if (Accept("fields")) {
        do {
          encoding.fields.push_back({Name(), Bits()});
        } while (Accept(","));
      } else if (Accept("requires")) {
        Names(encoding.required);
      } else if (Accept("spare")) {
        do {
          encoding.spare.push_back({Name(), Accept("=") ? Number() : 256});
        } while (Accept(","));
      } else if (Accept("second")) {
        encoding.second = true;
      } else if (!AcceptFunction(encoding.functions)) {
        Fail("a member of an encoding");
      }
    }
    return encoding;
  }

  EncodingDecl::Match Match() {
    EncodingDecl::Match match{.where = Peek().where};
    if (Peek().kind == Token::kName) {
      match.field = Name();
    } else {
      match.bits = Bits();
    }
    Expect("==");
    match.value = Number();
    return match;
  }

  BitRange Bits() {
    const Location where = Peek().where;
    const uint32_t high = Number();
    const uint32_t low = Accept(":") ? Number() : high;
    if (low > high || high / 32 != low / 32 || high >= kMaxInstructionBytes * 8) {
      throw Error(where, "bits must be high:low within one dword of the instruction");
    }
    return {low, high - low + 1};
  }

  uint32_t Number() {
    const std::optional<Integer> number = ParseInteger(Peek().text);
    if (!number || *number > UINT32_MAX) Fail("a 32-bit number");
    Take();
    return static_cast<uint32_t>(*number);
  }

  Unit ReadUnit(const std::string& expected) {
    const std::optional<size_t> unit =
        AcceptOneOf({"salu", "valu", "smem", "vmem", "lds", "matrix"});
    if (!unit) Fail(expected);
    return static_cast<Unit>(*unit);
  }

  std::optional<size_t> AcceptOneOf(std::initializer_list<std::string_view> words) {
    const auto* found = std::ranges::find(words, Peek().text);
    if (found == words.end()) return std::nullopt;
    Take();
    return found - words.begin();
  }

  void Names(std::vector<std::string_view>& names) {
    do {
      names.push_back(Name());
    } while (Accept(","));
  }

  Syntax& syntax_;
};

}  // namespace

absl::StatusOr<Syntax> Parse(std::span<const SpecFile> files) {
  return Guarded([&] {
    Syntax syntax;
    for (const SpecFile& file : files) {
      if (file.path.ends_with(".pcode")) FileParser(file, syntax).Run();
    }
    return syntax;
  });
}

}  // namespace wavejit::pcode
