#pragma once

#include <algorithm>
#include <string>

#include "lib/pcode/checker.h"
#include "lib/pcode/parser.h"
#include "test/catch.h"

namespace wavejit::pcode {

// One file of pcode, parsed.
class Specs {
 public:
  explicit Specs(std::string text)
      : text_(std::move(text)), syntax_(Parse(std::array{SpecFile{"t.pcode", text_}})) {}
  Specs(const Specs&) = delete;
  Specs& operator=(const Specs&) = delete;

  absl::StatusOr<Generation> Resolve(std::string_view name) const {
    if (!syntax_.ok()) return syntax_.status();
    return Generation::Resolve(*syntax_, name);
  }

  // The first mistake that the build would report, or "".
  std::string Mistake(std::string_view name = "g", unsigned wave_size = 32) const {
    const absl::StatusOr<Generation> generation = Resolve(name);
    if (!generation.ok()) return ErrorOf(generation);
    Checker checker(*generation, wave_size);
    for (const auto& entry : generation->definitions()) {
      const auto semantics = checker.CheckInAnyEncoding(entry.second);
      if (!semantics.ok()) return ErrorOf(semantics);
    }
    return "";
  }

 private:
  std::string text_;
  absl::StatusOr<Syntax> syntax_;
};

// Generation g, with an encoding for inputs a and b and output d.
inline const std::string kPreamble = R"(generation g
fn rounding(T) = u32(0)
encoding plain for valu {
  match 31 == 0
  fields src0 7:0, src1 15:8, vdst 23:16, flag 24
  in a(T) = vgpr(T, src0)
  in b(T) = vgpr(T, src1)
  out d(value) { set_vgpr(vdst, value) }
}
)";

// Checks that generation g has a mistake, reported at the place that @ marks.
inline void CheckMistake(std::string text, const std::string& cause) {
  CAPTURE(text);
  const size_t mark = text.find('@');
  const auto line = std::count(text.data(), text.data() + mark, '\n') + 1;
  const size_t column = mark - text.rfind('\n', mark);
  const std::string message = Specs(text.erase(mark, 1)).Mistake();
  CHECK_THAT(message, HasText(cause));
  CHECK(message.substr(0, message.find(' ')) ==
        "t.pcode:" + std::to_string(line) + ":" + std::to_string(column) + ":");
}

}  // namespace wavejit::pcode
