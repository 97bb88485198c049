#include "runtime/debug/expression.h"

#include <algorithm>

#include "lib/support/status_macros.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace wavejit::debug {
namespace {

constexpr size_t kMaxExpressionBytes = 1000;

using Result = absl::StatusOr<Value>;
using Integers = std::vector<std::optional<uint64_t>>;

class Parser {
 public:
  Parser(Scope& scope, llvm::StringRef text)
      : scope_(scope), types_(scope.types()), text_(text.trim()), rest_(text_) {}

  absl::StatusOr<Evaluated> Whole() {
    WAVEJIT_ASSIGN_OR_RETURN(Value value, Sum());
    if (text_.starts_with_insensitive("0x")) value = Dereference(scope_, value);
    std::optional<uint64_t> count;
    if (Take("@")) {
      WAVEJIT_ASSIGN_OR_RETURN(count, Count());
    }
    Evaluated whole = {text_.drop_back(rest_.size()).rtrim().str()};
    const Type* type = nullptr;
    for (const llvm::StringRef word : llvm::split(rest_, ' ')) {
      const ElementType* number = FindElementType(word.str());
      if (number == nullptr && word != "hex" && !word.empty())
        return Refusal("'", word.str(), "' is not an operator, hex, or one of the types ",
                       ElementTypeNames());
      if (number != nullptr) type = types_.Number(number);
      whole.in_hex |= word == "hex";
    }
    WAVEJIT_ASSIGN_OR_RETURN(whole.value, count ? Repeat(std::move(value), type, *count)
                                                : Retype(std::move(value), type));
    return whole;
  }

 private:
  bool Take(llvm::StringRef token) { return (rest_ = rest_.ltrim()).consume_front(token); }
  absl::Status Expected(const char* what) const {
    return rest_.empty() ? Refusal("expected ", what, " at the end")
                         : Refusal("expected ", what, " at '", rest_.str(), "'");
  }

  std::string Word() {
    rest_ = rest_.ltrim();
    llvm::SmallVector<llvm::StringRef> parts;
    if (!llvm::Regex(R"(^(\$?(v|a|s|ttmp)\[[0-9]+:[0-9]+\]|\$?[[:alnum:]_]+))")
             .match(rest_, &parts))
      return "";
    rest_ = rest_.drop_front(parts[0].size());
    return parts[0].str();
  }

  Value FromIntegers(const Integers& integers, const Type* type) const {
    Value value = {type};
    for (const std::optional<uint64_t>& each : integers)
      value.lanes.push_back({std::nullopt, each ? BytesOf(*each) : ""});
    return value;
  }

  absl::StatusOr<Integers> ToIntegers(const Value& value) const {
    const Type& type = *value.type;
    if (type.kind != Type::kPointer && (type.kind != Type::kNumber || type.number->is_float()))
      return Refusal("an index or an operand must be an integer");
    const bool is_signed =
        type.kind == Type::kNumber && type.number->kind == ElementType::Kind::kSigned;
    Integers integers;
    for (const Value::Lane& lane : value.lanes) {
      const std::optional<std::string> bytes = scope_.memory().Read(lane, type.size);
      std::optional<uint64_t>& integer = integers.emplace_back();
      if (bytes)
        integer = is_signed ? llvm::SignExtend64(BitsOf(*bytes), 8 * type.size) : BitsOf(*bytes);
    }
    return integers;
  }

  absl::StatusOr<uint64_t> Count() {
    WAVEJIT_ASSIGN_OR_RETURN(const Value value, Sum());
    WAVEJIT_ASSIGN_OR_RETURN(const Integers counts, ToIntegers(value));
    const uint64_t count =
        counts[std::countr_zero(scope_.active_lanes()) % counts.size()].value_or(0);
    if (count == 0 || count > UINT32_MAX) return Refusal("a count is from 1 to ", UINT32_MAX);
    return count;
  }

  Result Retype(Value value, const Type* type) {
    if (type == nullptr) return value;
    const uint64_t size = value.is_untyped ? type->size : value.type->size;
    if (value.type->kind == Type::kPointer) {
      value.type = types_.PointerTo(type, value.type->space);
    } else if (size == type->size) {
      value.type = type;
    } else if (size % type->size == 0) {
      value.type = types_.ArrayOf(type, size / type->size);
    } else {
      return Refusal("its ", size, " bytes are no ", type->number->name);
    }
    return value;
  }

  Result Repeat(Value value, const Type* type, uint64_t count) {
    if (value.type->kind == Type::kPointer) value = Dereference(scope_, value);
    if (llvm::none_of(value.lanes, [](const Value::Lane& lane) { return lane.place.has_value(); }))
      return Refusal("@ needs a pointer, or something in memory");
    if (type == nullptr) type = value.type->kind == Type::kArray ? value.type->element : value.type;
    return value.Part(types_.ArrayOf(type, count), 0);
  }

  Result Apply(char sign, const Value& left, const Value& right) {
    WAVEJIT_ASSIGN_OR_RETURN(const Integers a, ToIntegers(left));
    WAVEJIT_ASSIGN_OR_RETURN(const Integers b, ToIntegers(right));
    const bool is_pointer = left.type->kind == Type::kPointer;
    if (right.type->kind == Type::kPointer || (is_pointer && sign != '+' && sign != '-'))
      return Refusal("a pointer takes only + and -, with an integer on the right");
    const uint64_t scale = is_pointer ? types_.PointeeOf(*left.type)->size : 1;
    Integers results(std::max(a.size(), b.size()));
    for (size_t lane = 0; lane < results.size(); ++lane) {
      const std::optional<uint64_t> x = a[lane % a.size()];
      const std::optional<uint64_t> y = b[lane % b.size()];
      if (!x || !y || (*y == 0 && (sign == '/' || sign == '%'))) continue;
      const llvm::APInt p(64, *x);
      const llvm::APInt q(64, *y * scale);
      results[lane] = (sign == '+'   ? p + q
                       : sign == '-' ? p - q
                       : sign == '*' ? p * q
                       : sign == '/' ? p.sdiv(q)
                                     : p.srem(q))
                          .getZExtValue();
    }
    return FromIntegers(results, is_pointer ? left.type : types_.Number("i64"));
  }

  Result Chain(llvm::StringRef signs, Result (Parser::*operand)()) {
    WAVEJIT_ASSIGN_OR_RETURN(Value left, (this->*operand)());
    while (!(rest_ = rest_.ltrim()).empty() && signs.contains(rest_[0])) {
      const char sign = rest_[0];
      rest_ = rest_.drop_front();
      WAVEJIT_ASSIGN_OR_RETURN(const Value right, (this->*operand)());
      WAVEJIT_ASSIGN_OR_RETURN(left, Apply(sign, left, right));
    }
    return left;
  }
  Result Sum() { return Chain("+-", &Parser::Product); }
  Result Product() { return Chain("*/%", &Parser::Unary); }

  Result Unary() {
    if (Take("-")) {
      WAVEJIT_ASSIGN_OR_RETURN(const Value value, Unary());
      return Apply('-', FromIntegers({0}, types_.Number("i64")), value);
    }
    if (Take("*")) {
      WAVEJIT_ASSIGN_OR_RETURN(const Value value, Unary());
      if (value.type->kind == Type::kArray) return value.Part(value.type->element, 0);
      WAVEJIT_RETURN_IF_ERROR(ToIntegers(value).status());
      return Dereference(scope_, value);
    }
    if (Take("&")) {
      WAVEJIT_ASSIGN_OR_RETURN(const Value value, Unary());
      return AddressOf(value);
    }
    if (!Take("lds:")) return Postfix();
    WAVEJIT_ASSIGN_OR_RETURN(const Value offset, Sum());
    WAVEJIT_ASSIGN_OR_RETURN(const Integers offsets, ToIntegers(offset));
    Value value = {types_.Number("u32"), {}, true};
    for (const std::optional<uint64_t>& each : offsets)
      value.lanes.push_back({each ? std::optional(Place{Space::kLds, *each}) : std::nullopt});
    return value;
  }

  Result AddressOf(const Value& value) {
    Integers addresses;
    for (const Value::Lane& lane : value.lanes) {
      if (!lane.place) {
        addresses.emplace_back();
        continue;
      }
      const Space space = lane.place->space;
      addresses.emplace_back(lane.place->address + (space == Space::kLds       ? kLdsAperture
                                                    : space == Space::kScratch ? kScratchAperture
                                                                               : 0));
    }
    if (llvm::count(addresses, std::nullopt) == std::ssize(addresses))
      return Refusal("it is not in memory");
    return FromIntegers(addresses, types_.PointerTo(value.type));
  }

  Result Index(const Value& base, const Value& index) {
    const bool is_array = base.type->kind == Type::kArray;
    if (!is_array && base.type->kind != Type::kPointer)
      return Refusal("only an array or a pointer takes an index");
    WAVEJIT_ASSIGN_OR_RETURN(const Integers indices, ToIntegers(index));
    const Value all = is_array ? base : Dereference(scope_, base);
    Value value = {is_array ? base.type->element : all.type};
    for (size_t lane = 0; lane < std::max(all.lanes.size(), indices.size()); ++lane) {
      const std::optional<uint64_t>& at = indices[lane % indices.size()];
      value.lanes.push_back(
          at ? Value{all.type, {all[lane]}}.Part(value.type, *at * value.type->size)[0]
             : Value::Lane());
    }
    return value;
  }

  static std::optional<Value> MemberOf(const Value& value, const std::string& name) {
    const Type& type = *value.type;
    // As in OpenCL's vectors.
    const size_t component = name.size() == 1 ? std::string_view("xyzw").find(name) : SIZE_MAX;
    if (type.kind == Type::kArray && component < type.count)
      return value.Part(type.element, component * type.element->size);
    for (const Type::Member& member : type.members) {
      Value part = value.Part(member.type, member.offset);
      if (member.name == name) return part;
      if (std::optional<Value> inner = member.name.empty() ? MemberOf(part, name) : std::nullopt)
        return inner;
    }
    return std::nullopt;
  }

  Result Postfix() {
    WAVEJIT_ASSIGN_OR_RETURN(Value value, Primary());
    for (;;) {
      if (value.type->is_reference) value = Dereference(scope_, value);
      if (Take("[")) {
        WAVEJIT_ASSIGN_OR_RETURN(const Value index, Sum());
        if (!Take("]")) return Expected("]");
        WAVEJIT_ASSIGN_OR_RETURN(value, Index(value, index));
      } else if (Take(".") || Take("->")) {
        if (value.type->kind == Type::kPointer) value = Dereference(scope_, value);
        const std::string name = Word();
        if (name.empty()) return Expected("a member");
        std::optional<Value> member = MemberOf(value, name);
        if (!member) return Refusal("there is no member '", name, "'");
        value = *std::move(member);
      } else {
        return value;
      }
    }
  }

  Result Primary() {
    if (Take("(")) {
      Result value = Sum();
      return !value.ok() || Take(")") ? value : Expected(")");
    }
    const std::string word = Word();
    if (word.empty()) return Expected("a name or a number");
    if (!llvm::isDigit(word[0])) return scope_.Find(word);
    uint64_t number = 0;
    if (llvm::StringRef(word).getAsInteger(0, number))
      return Refusal("'", word, "' is not a whole number");
    return FromIntegers({number}, types_.Number("i64"));
  }

  Scope& scope_;
  Types& types_;
  const llvm::StringRef text_;
  llvm::StringRef rest_;
};

}  // namespace

Value Dereference(Scope& scope, const Value& pointer) {
  const Type& type = *pointer.type;
  const bool is_pointer = type.kind == Type::kPointer;
  std::vector<std::optional<Place>> places;
  std::vector<std::optional<Place>> of_active;
  for (unsigned lane = 0; lane < pointer.lanes.size(); ++lane) {
    const std::optional<std::string> bytes = scope.memory().Read(pointer[lane], type.size);
    places.push_back(bytes ? std::optional(Place::At(type.space, BitsOf(*bytes), lane))
                           : std::nullopt);
    if ((scope.active_lanes() >> lane & 1) != 0) of_active.push_back(places.back());
  }
  // The other lanes may never have been given the pointer.
  const std::optional<Place> common =
      !of_active.empty() && llvm::all_equal(of_active) ? of_active[0] : std::nullopt;
  if (common && common->space != Space::kScratch && is_pointer) places = {common};
  Value value = {
      is_pointer ? scope.types().PointeeOf(type) : scope.types().Number("u32"), {}, !is_pointer};
  for (const std::optional<Place>& place : places) value.lanes.push_back({place});
  return value;
}

absl::StatusOr<Evaluated> Evaluate(Scope& scope, const std::string& text) {
  if (text.size() > kMaxExpressionBytes)
    return Refusal("an expression has at most ", kMaxExpressionBytes, " characters");
  return Parser(scope, text).Whole();
}

}  // namespace wavejit::debug
