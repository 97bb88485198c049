#include <algorithm>

#include "lib/pcode/body_checker.h"

namespace wavejit::pcode {
namespace {

// Parameters and results, a letter each:
//   I, F  an integer or a float, all of one type    T  a type, which is also the result
//   b, i, w, q, m  bool, i32, u32, u64, a lane mask x  any value, whose type is also the result
//   v  no result
struct Primitive {
  std::string_view name;
  Op op;
  std::string_view parameters;
  char result;
};

constexpr Primitive kPrimitives[] = {
    {"min", Op::kMin, "II", 'I'},
    {"max", Op::kMax, "II", 'I'},
    {"mul_high", Op::kMultiplyHigh, "II", 'I'},
    {"byte_dot", Op::kByteDot, "ww", 'w'},
    {"popcount", Op::kPopcount, "I", 'I'},
    {"leading_zeros", Op::kLeadingZeros, "I", 'I'},
    {"trailing_zeros", Op::kTrailingZeros, "I", 'I'},
    {"reverse_bits", Op::kReverseBits, "I", 'I'},
    {"fma", Op::kFma, "FFF", 'F'},
    {"sqrt", Op::kSqrt, "F", 'F'},
    {"floor", Op::kFloor, "F", 'F'},
    {"ceil", Op::kCeil, "F", 'F'},
    {"trunc", Op::kTrunc, "F", 'F'},
    {"whole_part", Op::kWholePart, "F", 'i'},
    {"round_even", Op::kRoundEven, "F", 'F'},
    {"with_rounding", Op::kWithRounding, "wx", 'x'},
    {"source", Op::kSource, "xw", 'x'},
    {"is_made_as", Op::kIsMadeAs, "xx", 'b'},
    {"sgpr", Op::kSgpr, "Tw", 'T'},
    {"set_sgpr", Op::kSetSgpr, "wx", 'v'},
    {"vgpr", Op::kVgpr, "Tw", 'T'},
    {"set_vgpr", Op::kSetVgpr, "wx", 'v'},
    {"ballot", Op::kBallot, "b", 'm'},
    {"is_opaque", Op::kIsOpaque, "w", 'b'},
    {"in_no_lane", Op::kInNoLane, "b", 'b'},
    {"lane_bit", Op::kLaneBit, "m", 'b'},
    {"permute", Op::kPermute, "xw", 'x'},
    {"all_lanes", Op::kAllLanes, "x", 'x'},
    {"matmul", Op::kMatmul, "xxxxxxxxx", 'x'},
    {"matmul_by", Op::kMatmulBy, "wxxxxxxxxxxx", 'x'},
    {"load", Op::kLoad, "wTxx", 'T'},
    {"store", Op::kStore, "wxxx", 'v'},
    {"atomic", Op::kAtomic, "wxxxxx", 'x'},
    {"scalar_load", Op::kScalarLoad, "Tq", 'T'},
    {"poll", Op::kPoll, "", 'v'},
    {"wait_for", Op::kWaitFor, "ww", 'v'},
    {"counted_by", Op::kCountedBy, "w", 'v'},
    {"mark_atomic", Op::kMarkAtomic, "", 'v'},
    {"clock", Op::kClock, "", 'q'},
    {"jump", Op::kJump, "q", 'v'},
    {"set_mode", Op::kSetMode, "w", 'v'},
    {"end_wave", Op::kEndWave, "", 'v'},
    {"barrier_wait", Op::kBarrierWait, "", 'v'},
    {"yield_wave", Op::kYieldWave, "q", 'v'},
    {"trap", Op::kTrap, "", 'v'},
    {"unsupported", Op::kUnsupported, "", 'v'},
};

constexpr std::string_view kTypeQueries[] = {
    "width", "is_float", "is_signed", "is_array", "length", "element", "type_of", "uint", "sint"};

const Primitive* FindPrimitive(std::string_view name) {
  const auto* found = std::ranges::find(kPrimitives, name, &Primitive::name);
  return found == std::end(kPrimitives) ? nullptr : found;
}

// What the signature's letters cannot say.
bool Fits(Op op, char letter, Type type) {
  if (letter == 'I') return type.is_integer() && (op != Op::kMultiplyHigh || type.bits == 32);
  if (letter == 'F') return type.is_float() && type != kBf16;
  if (op == Op::kPermute) return !type.is_array() && type != kVoid && type.bits <= 32;
  if (op == Op::kWithRounding || op == Op::kAllLanes) return true;
  if (op == Op::kSource || op == Op::kIsMadeAs) return !type.is_array() && type != kVoid;
  if (op == Op::kScalarLoad && (type.width() == 8 || type.width() == 16)) return true;
  return type != kVoid && type.width() % 32 == 0;
}

}  // namespace

bool BodyChecker::IsPrimitive(std::string_view name) {
  return FindPrimitive(name) != nullptr || std::ranges::count(kTypeQueries, name) != 0;
}

std::optional<Term> BodyChecker::AskAboutType(std::string_view name, const Operand& argument) {
  if (name == "type_of") return NaturalType(argument);
  if (name == "uint" || name == "sint") {
    const std::string bits = std::to_string(AsCount(argument, 64));
    return Type::Named((name == "uint" ? "u" : "i") + bits);
  }
  const Type type = AsType(argument);
  if (name == "width") return Integer{type.width()};
  if (name == "is_float") return type.is_float();
  if (name == "is_signed") return type.is_integer() && type.kind == Type::kSigned;
  if (name == "is_array") return type.is_array();
  if (name == "length") return Integer{type.count()};
  return type.element();
}

Term BodyChecker::CallPrimitive(std::string_view name, Operands arguments, const Location& where) {
  const Primitive* primitive = FindPrimitive(name);
  const size_t arity = primitive != nullptr ? primitive->parameters.size() : 1;
  if (arguments.size() != arity) {
    throw Error(where, Quoted(name) + " takes " + std::to_string(arity) + " arguments, not " +
                           std::to_string(arguments.size()));
  }
  if (primitive == nullptr) {
    if (std::optional<Term> answer = AskAboutType(name, arguments[0])) return *answer;
    throw Error(where, "there is no integer of that width");
  }
  const Op op = primitive->op;
  if (op == Op::kLoad || op == Op::kStore || op == Op::kAtomic) {
    return MemoryAccess(op, arguments, where);
  }
  if (op == Op::kMatmulBy) return MatmulBy(arguments, where);
  if ((op == Op::kMin || op == Op::kMax) && IsKnown(arguments[0].term) &&
      IsKnown(arguments[1].term)) {
    const Term less = FoldKnown("<", arguments[0].term, arguments[1].term, where);
    return arguments[std::get<bool>(less) == (op == Op::kMin) ? 0 : 1].term;
  }

  const auto build = [=, this, &where,
                      given = std::vector(arguments.begin(), arguments.end())](Type generic) {
    const auto type_for = [&](char letter) {
      if (letter == 'b') return kBool;
      if (letter == 'i') return kI32;
      if (letter == 'w') return kU32;
      if (letter == 'q') return kU64;
      if (letter == 'm') return Type::Unsigned(instances_.wave_size);
      return letter == 'v' ? kVoid : generic;
    };
    Nodes nodes;
    for (size_t i = 0; i < given.size(); ++i) {
      const char letter = primitive->parameters[i];
      if (letter == 'T') generic = AsType(given[i]);
      if (letter == 'x') generic = NaturalType(given[i]);
      if (std::string_view("IFTx").find(letter) != std::string_view::npos &&
          !Fits(op, letter, generic)) {
        throw Error(*given[i].where, Quoted(name) + " does not take " + generic.ToString());
      }
      if (letter != 'T') nodes.push_back(As(given[i], type_for(letter)));
    }
    if (op == Op::kFma || op == Op::kSqrt) nodes.push_back(Rounding(generic, where));
    return Make(op, type_for(primitive->result), where, std::move(nodes));
  };
  const bool numeric =
      primitive->parameters.starts_with('I') || primitive->parameters.starts_with('F');
  return numeric ? WithCommonType(arguments, build) : build(kVoid);
}

Term BodyChecker::MatmulBy(Operands arguments, const Location& where) {
  Nodes nodes;
  for (const Operand& array : arguments.subspan(4)) nodes.push_back(Natural(array));
  const unsigned count = AsCount(arguments[0], 128);
  const Type sums = nodes.back()->type;
  const unsigned first_slot = slots_;
  const Operand of_step[] = {arguments[2],
                             arguments[3],
                             {NewLocal(nodes[0]->type.element().ArrayOf(count), where), &where},
                             {NewLocal(nodes[3]->type.element().ArrayOf(count), where), &where},
                             {NewLocal(sums.element(), where), &where}};
  nodes.push_back(As(arguments[0], kU32));
  nodes.push_back(As({Call(arguments[1], of_step), &where}, sums.element()));
  return Make(Op::kMatmulBy, sums, where, std::move(nodes), first_slot);
}

Term BodyChecker::MemoryAccess(Op op, Operands arguments, const Location& where) {
  const unsigned space = AsCount(arguments[0], 3);
  const Type address = space < 2 ? kU64 : kU32;
  Nodes nodes = {As(arguments[0], kU32), As(arguments[2], address), As(arguments[3], address)};
  const Type type =
      op == Op::kLoad ? AsType(arguments[1]) : NaturalType(arguments[op == Op::kStore ? 1 : 4]);
  const unsigned bits = type.width();
  const bool whole_dwords = bits != 0 && bits % 32 == 0 && bits <= (op == Op::kAtomic ? 64 : 128);
  if (!whole_dwords && (op == Op::kAtomic || (bits != 8 && bits != 16))) {
    throw Error(where, "memory cannot be accessed as " + type.ToString());
  }
  if (op == Op::kLoad) return Make(op, type, where, std::move(nodes));
  if (op == Op::kStore) {
    nodes.push_back(As(arguments[1], type));
    return Make(op, kVoid, where, std::move(nodes));
  }
  nodes.push_back(As(arguments[4], type));
  nodes.push_back(IsTyped(arguments[5].term) || type.is_array() ? Natural(arguments[5])
                                                                : As(arguments[5], type));
  const unsigned first_slot = slots_;
  const Operand lane_values[] = {{NewLocal(type, where), &where},
                                 {NewLocal(type, where), &where},
                                 {NewLocal(nodes.back()->type, where), &where}};
  nodes.push_back(As({Call(arguments[1], lane_values), &where}, type));
  return Make(op, type, where, std::move(nodes), first_slot);
}

}  // namespace wavejit::pcode
