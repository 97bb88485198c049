#pragma once

#include <memory>

#include "jit/ir/builder.h"

namespace wavejit::jit {

using pcode::Type;

// A pcode value while it is being lowered: a node, or an array. Floats are held as their bits.
struct Typed {
  static Typed Array(std::vector<Typed> items) {
    const Type type = items.front().type.ArrayOf(items.size());
    return {type, nullptr, std::make_shared<const std::vector<Typed>>(std::move(items))};
  }

  const Typed& operator[](size_t i) const { return (*elements)[i]; }
  bool operator==(const Typed&) const = default;

  Type type;
  ir::Node* node = nullptr;
  std::shared_ptr<const std::vector<Typed>> elements;
};

// Pcode's arithmetic and conversions, on the few widths that the IR has.
class TypedBuilder {
 public:
  using Nodes = llvm::SmallVector<ir::Node*, 4>;

  explicit TypedBuilder(ir::Builder& builder) : ir_(builder) {}

  // An array gets these bits in each element.
  Typed Constant(Type type, uint64_t bits);
  // Between integers, or from a bool. A float counts as its bits.
  Typed Resize(const Typed& value, Type to);
  Typed Reinterpret(const Typed& value, Type to);
  // One that is narrower than a dword is extended with zeros.
  Nodes Dwords(const Typed& value);
  Typed FromDwords(Type type, llvm::ArrayRef<ir::Node*> dwords);

  // Any arithmetic from kConvert on.
  Typed Apply(pcode::Op op, Type result, llvm::ArrayRef<Typed> operands, unsigned rounding);

  // Gives `combine` each pair of nodes that differ.
  static Typed Zip(const Typed& a, const Typed& b,
                   llvm::function_ref<ir::Node*(ir::Node*, ir::Node*)> combine);

 private:
  Typed ApplyBinary(pcode::Op op, const Typed& a, const Typed& b);
  Typed CountOrReverse(pcode::Op op, const Typed& a);
  // Refills the container above a narrow type's bits.
  Typed Narrowed(Type type, ir::Node* node);

  ir::Builder& ir_;
  std::array<ir::Node*, 3> last_sum_ = {};  // And its terms.
};

}  // namespace wavejit::jit
