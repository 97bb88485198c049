#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "jit/ir/builder.h"
#include "jit/ir/operands.h"
#include "jit/ir/text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace wavejit::jit::ir {
namespace {

class Parser {
 public:
  struct Error {
    std::string cause;
  };

  Parser(std::string_view text, Function& function) : ir_(function) {
    for (const absl::string_view line :
         absl::StrSplit(absl::string_view(text.data(), text.size()), '\n')) {
      const std::vector<std::string> words = absl::StrSplit(
          line.substr(0, line.find(';')), absl::ByAnyChar(" ,[]"), absl::SkipEmpty());
      words_.insert(words_.end(), words.begin(), words.end());
      words_.emplace_back("\n");
    }
  }

  void Run() {
    SkipLines();
    ir_.function.is_kernel = Take("kernel");
    if (!ir_.function.is_kernel) Expect("code");
    ir_.function.wave_size = Take("wave64") ? 64 : (Expect("wave32"), 32);
    while (SkipLines(), next_ < words_.size()) ParseBlock();
    if (ir_.function.blocks.size() != blocks_.size()) throw Error{"a block is named but missing"};
    for (const auto& [phi, names] : phis_) {
      for (const std::string& name : names) phi->operands.push_back(Operand(name));
    }
  }

  size_t line() const { return std::count(words_.begin(), words_.begin() + next_, "\n") + 1; }

 private:
  llvm::StringRef Peek() const {
    return next_ < words_.size() ? llvm::StringRef(words_[next_]) : "\n";
  }
  llvm::StringRef Next() {
    if (Peek() == "\n") throw Error{"the line ends too soon"};
    return words_[next_++];
  }
  bool Take(llvm::StringRef word) {
    if (next_ == words_.size() || Peek() != word) return false;
    ++next_;
    return true;
  }
  void Expect(llvm::StringRef word) {
    if (!Take(word)) throw Error{"expected '" + word.str() + "'"};
  }
  void SkipLines() {
    while (Take("\n")) {
    }
  }
  template <size_t kCount>
  unsigned TakeOneOf(const char* const (&names)[kCount]) {
    return (llvm::find_if(names, [&](const char* name) { return Take(name); }) - names) % kCount;
  }

  static uint64_t Number(llvm::StringRef word) {
    const bool is_negative = word.consume_front("-");
    uint64_t number = 0;
    if (word.getAsInteger(0, number))
      throw Error{"'" + word.str() + "' is no number or known name"};
    return is_negative ? -number : number;
  }

  static std::optional<Type> TypeNamed(llvm::StringRef word) {
    return Type::Named({word.data(), word.size()});
  }

  Block* BlockNamed(llvm::StringRef name) {
    Block*& block = blocks_[name.rtrim(':').str()];
    if (block == nullptr) block = ir_.function.NewBlock();
    return block;
  }

  Node* Operand(llvm::StringRef word) {
    if (const auto found = nodes_.find(word.str()); found != nodes_.end()) return found->second;
    if (word == "true" || word == "false") return ir_.Bool(word == "true");
    const Type type = word.consume_back("L") ? kU64 : kU32;
    return ir_.Constant(type, Number(word));
  }

  void ParseBlock() {
    Block* block = ir_.function.blocks.emplace_back(BlockNamed(Next()));
    if (Take("<-")) {
      while (Peek().starts_with("b")) block->predecessors.push_back(BlockNamed(Next()));
    }
    if (Take("*") && Next().rtrim(':').getAsDouble(block->frequency))
      throw Error{"expected a frequency"};
    ParseNodes(block);
  }

  void ParseNodes(Block* block) {
    Block* outer = std::exchange(ir_.block, block);
    while (block->terminator == nullptr) SkipLines(), ParseNode();
    ir_.block = outer;
  }

  Node* ParseLanes(Type type) {
    std::vector<uint64_t> values;
    while (Peek() != "\n") {
      const auto [first, rest] = Next().split(':');
      const auto [step, count] = rest.split('*');
      const uint64_t length = rest.empty() ? 1 : std::min<uint64_t>(Number(count), kMaxLanes + 1);
      for (uint64_t i = 0; i < length; ++i)
        values.push_back(Number(first) + (i == 0 ? 0 : i * Number(step)));
    }
    if (values.size() != ir_.function.wave_size) throw Error{"expected a value for each lane"};
    return ir_.Lanes(type, [&](unsigned lane) { return values[lane]; });
  }

  uint64_t ParseImmediate(Op op) {
    if (!HasTransfer(op)) return Peek().starts_with("#") ? Number(Next().drop_front()) : 0;
    const auto space = static_cast<Space>(TakeOneOf(kSpaceNames));
    const auto bytes = static_cast<uint8_t>(Number(Next().drop_front()));
    return Transfer{bytes, space, static_cast<Transfer::Method>(TakeOneOf(kMethodNames)),
                    Take("special")}
        .Immediate();
  }

  void ParseNode() {
    llvm::StringRef word = Next();
    const std::string name = Take("=") ? std::exchange(word, Next()).str() : "";
    const auto [op_name, from] = word.split('.');
    const std::optional<Op> op = OpNamed({op_name.data(), op_name.size()});
    if (!op || (!from.empty() && !TypeNamed(from)))
      throw Error{"no operation is named '" + word.str() + "'"};
    Node node = {*op, TypeNamed(Peek()) ? *TypeNamed(Next()) : kVoid,
                 TypeNamed(from).value_or(kVoid)};
    if (node.op == Op::kLanes) {
      nodes_[name] = ParseLanes(node.type);
      return;
    }
    node.immediate = ParseImmediate(node.op);
    node.varies = name.starts_with("v");
    std::vector<std::string> operands;
    while (!llvm::is_contained({"\n", "->", "{", "cold"}, Peek())) operands.push_back(Next().str());
    if (operands.size() < InfoOf(node.op).operands) throw Error{"too few operands"};
    if (node.op != Op::kPhi) {
      for (const std::string& operand : operands) node.operands.push_back(Operand(operand));
    }
    if (Take("->")) {
      while (Peek() != "\n") ir_.block->successors.push_back(BlockNamed(Next()));
    }
    while (Peek() != "\n") {
      Block* body = node.bodies.emplace_back(ir_.function.NewBlock());
      body->is_cold = Take("cold");
      Expect("{");
      ParseNodes(body);
      SkipLines();
      Expect("}");
    }
    Node* made = nodes_[name] = ir_.Make(std::move(node));
    if (made->op == Op::kPhi) phis_.emplace_back(made, std::move(operands));
  }

  Builder ir_;
  std::vector<std::string> words_;
  size_t next_ = 0;
  std::map<std::string, Block*> blocks_;
  std::map<std::string, Node*> nodes_;
  std::vector<std::pair<Node*, std::vector<std::string>>> phis_;
};

}  // namespace

absl::StatusOr<Function> Parse(std::string_view text) {
  Function function(32);
  Parser parser(text, function);
  try {
    parser.Run();
  } catch (const Parser::Error& error) {
    return absl::InvalidArgumentError(absl::StrCat("line ", parser.line(), ": ", error.cause));
  }
  return function;
}

}  // namespace wavejit::jit::ir
