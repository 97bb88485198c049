#include "lib/pcode/checker.h"

#include <algorithm>
#include <ranges>

#include "lib/pcode/body_checker.h"

namespace wavejit::pcode {
namespace {

constexpr unsigned kMaxCallDepth = 48;
constexpr size_t kMaxNodes = size_t{1} << 23;

bool DependsOnArgumentsAndMode(const Node* node) {
  return OnlyComputes(node->op) && node->op != Op::kField &&
         (node->callee == nullptr || DependsOnArgumentsAndMode(node->callee->body)) &&
         std::ranges::all_of(node->operands, DependsOnArgumentsAndMode);
}

}  // namespace

const Node* BodyChecker::Make(Op op, Type type, const Location& where, Nodes operands,
                              uint64_t value) {
  if (instances_.nodes.size() == kMaxNodes) throw Error(where, "the unrolled code is too large");
  return &instances_.nodes.emplace_back(
      Node{op, type, value, std::move(operands), nullptr, &where});
}

const Node* BodyChecker::As(const Operand& operand, Type type) {
  if (const auto* untyped = std::get_if<Untyped>(&operand.term)) {
    return As({untyped->as(type), operand.where}, type);
  }
  if (!IsTyped(operand.term)) {
    return Make(Op::kConstant, type, *operand.where, {}, LiteralBits(operand, type));
  }
  const Node* node = std::get<const Node*>(operand.term);
  if (node->type != type) {
    throw Error(*operand.where, "expected " + type.ToString() + ", found " + node->type.ToString());
  }
  return node;
}

const Node* BodyChecker::AnyInteger(const Operand& operand) {
  const Node* node = Natural(operand);
  if (!node->type.is_integer()) {
    throw Error(*operand.where, "expected an integer, found " + node->type.ToString());
  }
  return node;
}

Type BodyChecker::AsType(const Operand& operand) {
  if (const auto* type = std::get_if<Type>(&operand.term)) return *type;
  throw Error(*operand.where, "expected a type, found " + Describe(operand.term));
}

unsigned BodyChecker::AsCount(const Operand& operand, unsigned limit) {
  const auto* integer = std::get_if<Integer>(&operand.term);
  if (integer == nullptr || *integer < 0 || *integer > limit) {
    throw Error(*operand.where, "expected a constant from 0 to " + std::to_string(limit) +
                                    ", found " + Describe(operand.term));
  }
  return static_cast<unsigned>(*integer);
}

const Node* BodyChecker::NewLocal(Type type, const Location& where) {
  if (type == kVoid) throw Error(where, "this has no value");
  return Make(Op::kLocal, type, where, {}, slots_++);
}

const FunctionDecl* BodyChecker::FindFunction(FunctionDecl::Role role,
                                              std::string_view name) const {
  const FunctionDecl* function = encoding_.functions.Find(role, name);
  return function != nullptr ? function : instances_.generation.functions().Find(role, name);
}

Term BodyChecker::Name(const Expr& expr) {
  const std::string_view name = expr.text;
  for (const Variable& variable : std::views::reverse(scope_)) {
    if (variable.name != name) continue;
    if (variable.term) return *variable.term;
    // An item may name the operands and the other items, but not itself.
    if (variable.family_item->kind == Expr::kName && variable.family_item->text == name) break;
    if (++depth_ > kMaxCallDepth) throw Error(expr.where, Quoted(name) + " depends on itself");
    Term term = Evaluate(*variable.family_item);
    --depth_;
    return term;
  }
  const bool hidden = encoding_.functions.Find(FunctionDecl::kFunction, name) != nullptr;
  if (const auto field = encoding_.fields.find(name); field != encoding_.fields.end() && !hidden) {
    const BitRange bits = field->second;
    return Make(Op::kField, bits.width == 1 ? kBool : kU32, expr.where, {},
                bits.low + 256 * bits.width);
  }
  if (const FunctionDecl* function = FindFunction(FunctionDecl::kFunction, name)) {
    if (function->role == FunctionDecl::kConstant) return CallFunction(*function, {}, expr.where);
    return Callable{name};
  }
  if (const std::optional<Type> type = Type::Named(name)) return *type;
  if (name == "true" || name == "false") return name == "true";
  if (name == "WAVE") return Integer{instances_.wave_size};
  if (name == "LANE") return Make(Op::kLane, kU32, expr.where);
  if (name == "MODE") return Make(Op::kMode, kU32, expr.where);
  if (name == "PC") return Make(Op::kPc, kU64, expr.where);
  if (name == "NEXT_PC") return Make(Op::kNextPc, kU64, expr.where);
  if (IsPrimitive(name)) return Callable{name};
  throw Error(expr.where,
              "unknown name " + Quoted(name) + " in encoding " + Quoted(encoding_.name));
}

Term BodyChecker::Call(const Operand& callee, Operands arguments) {
  const Location& where = *callee.where;
  if (const auto* type = std::get_if<Type>(&callee.term)) {
    if (arguments.size() != 1) throw Error(where, "a conversion takes one value");
    return Convert(*type, arguments[0]);
  }
  const auto* callable = std::get_if<Callable>(&callee.term);
  if (callable == nullptr) throw Error(where, "cannot call " + Describe(callee.term));
  const FunctionDecl* function = FindFunction(FunctionDecl::kFunction, callable->name);
  return function != nullptr ? CallFunction(*function, arguments, where)
                             : CallPrimitive(callable->name, arguments, where);
}

Term BodyChecker::CallFunction(const FunctionDecl& function, Operands arguments,
                               const Location& where) {
  if (arguments.size() != function.parameters.size()) {
    throw Error(where, Quoted(function.name) + " takes " +
                           std::to_string(function.parameters.size()) + " arguments, not " +
                           std::to_string(arguments.size()));
  }
  if (depth_ >= kMaxCallDepth) throw Error(where, "calls nest too deeply");
  BodyChecker callee(instances_, encoding_, depth_ + 1);
  Nodes values;
  std::string signature;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    Term term = arguments[i].term;
    if (parameter.type || !IsKnown(term)) {
      values.push_back(parameter.type ? As(arguments[i], AsType(callee.Check(*parameter.type)))
                                      : Natural(arguments[i]));
      term = callee.NewLocal(values.back()->type, parameter.where);
    }
    signature += Describe(term) + ",";
    callee.scope_.push_back({parameter.name, std::move(term)});
  }

  const auto key = std::make_tuple(&function, &encoding_, std::move(signature));
  auto found = instances_.functions.find(key);
  if (found == instances_.functions.end()) {
    Instances::Instance instance;
    try {
      const Operand result = callee.Check(function.body);
      if (IsKnown(result.term)) {
        instance.known = result.term;
      } else {
        instance.function.body = callee.Natural(result);
        instance.function.slots = callee.slots_;
        if (function.is_traced && !DependsOnArgumentsAndMode(instance.function.body)) {
          throw Error(function.where, "a traced function may use only its arguments and MODE");
        }
        // A literal argument is part of the instance, and no trace would have it.
        if (function.is_traced && values.size() == arguments.size()) {
          instance.function.traced = &function;
        }
      }
    } catch (Error& error) {
      error.message += "\n  in " + Quoted(function.name) + ", used at " + where.ToString();
      throw;
    }
    found = instances_.functions.emplace(key, std::move(instance)).first;
  }
  const Instances::Instance& instance = found->second;
  if (instance.known) return *instance.known;
  const Node* body = instance.function.body;
  if (instance.function.slots == 0) return body;
  Make(Op::kCall, body->type, where, std::move(values));
  instances_.nodes.back().callee = &instance.function;
  return &instances_.nodes.back();
}

const Node* BodyChecker::CallAccessor(FunctionDecl::Role role, std::string_view name,
                                      const Operand& argument) {
  const FunctionDecl* accessor = FindFunction(role, name);
  if (accessor == nullptr) {
    throw Error(*argument.where,
                std::string(role == FunctionDecl::kInput ? "no input " : "no output ") +
                    Quoted(name) + " in encoding " + Quoted(encoding_.name));
  }
  const Operand result{CallFunction(*accessor, {&argument, 1}, *argument.where), argument.where};
  return role == FunctionDecl::kInput ? As(result, AsType(argument)) : Natural(result);
}

Semantics BodyChecker::CheckInstruction(const Definition& definition) {
  const InstructionDecl& decl = *definition.decl;
  for (const auto& binding : definition.bindings) {
    scope_.push_back({binding.variable, std::nullopt, binding.item});
  }
  const auto declare = [&](const Parameter& operand, bool assignable) {
    if (!operand.type) throw Error(operand.where, "an operand needs a type");
    const Node* local = NewLocal(AsType(Check(*operand.type)), operand.where);
    scope_.push_back({operand.name, local, nullptr, assignable});
    return local;
  };
  Nodes fetch;
  for (const Parameter& input : decl.inputs) {
    const Node* local = declare(input, false);
    const Node* value = CallAccessor(FunctionDecl::kInput, input.name, {local->type, &input.where});
    fetch.push_back(Make(Op::kSetLocal, kVoid, input.where, {value}, local->value));
  }
  Nodes store;
  Type result;
  for (const Parameter& output : decl.outputs) {
    const Node* local = declare(output, true);
    if (store.empty()) result = local->type;
    const Node* zero = Make(Op::kConstant, local->type, output.where);
    fetch.push_back(Make(Op::kSetLocal, kVoid, output.where, {zero}, local->value));
    store.push_back(CallAccessor(FunctionDecl::kOutput, output.name, {local, &output.where}));
  }
  const Node* body = As(Check(decl.body), kVoid);
  const Location& where = decl.family.where;
  const FunctionDecl* skipped = FindFunction(FunctionDecl::kFunction, "SKIPPED");
  const auto unless_skipped = [&](const Node* part) {
    if (skipped == nullptr) return part;
    const Node* condition = As({CallFunction(*skipped, {}, where), &where}, kBool);
    return Make(Op::kIf, kVoid, where, {condition, Make(Op::kBlock, kVoid, where), part});
  };
  return {&definition,
          &encoding_,
          unless_skipped(Make(Op::kBlock, kVoid, where, std::move(fetch))),
          unless_skipped(body),
          unless_skipped(Make(Op::kBlock, kVoid, where, std::move(store))),
          slots_,
          result};
}

Checker::Checker(const Generation& generation, unsigned wave_size)
    : instances_(new Instances{generation, wave_size}) {}

Checker::~Checker() = default;

absl::StatusOr<const Semantics*> Checker::Check(const Definition& definition,
                                                const Encoding& encoding) {
  auto found = instances_->instructions.find({&definition, &encoding});
  if (found == instances_->instructions.end()) {
    const absl::StatusOr<Semantics> semantics =
        Guarded([&] { return BodyChecker(*instances_, encoding).CheckInstruction(definition); });
    if (!semantics.ok()) {
      return absl::InvalidArgumentError(std::string(semantics.status().message()) + "\n  in " +
                                        definition.name + " as " + Quoted(encoding.name));
    }
    found = instances_->instructions.try_emplace({&definition, &encoding}, *semantics).first;
  }
  return &found->second;
}

absl::StatusOr<const Semantics*> Checker::CheckInAnyEncoding(const Definition& definition) {
  const InstructionDecl& decl = *definition.decl;
  absl::Status error = absl::NotFoundError(decl.family.where.ToString() +
                                           ": no encoding has the operands of " + definition.name);
  // The least specific encodings are the plainest, so their errors are the clearest.
  for (const Encoding& encoding : std::views::reverse(instances_->generation.encodings())) {
    const auto supplies = [&](FunctionDecl::Role role, const std::vector<Parameter>& operands) {
      return std::ranges::all_of(operands, [&](const Parameter& operand) {
        return encoding.functions.Find(role, operand.name) != nullptr ||
               instances_->generation.functions().Find(role, operand.name) != nullptr;
      });
    };
    if (encoding.unit != decl.unit || !encoding.Admits(definition) ||
        !supplies(FunctionDecl::kInput, decl.inputs) ||
        !supplies(FunctionDecl::kOutput, decl.outputs)) {
      continue;
    }
    absl::StatusOr<const Semantics*> semantics = Check(definition, encoding);
    if (semantics.ok()) return semantics;
    const auto lacks_name = [](const absl::Status& status) {
      return absl::IsNotFound(status) ||
             status.message().find(" in encoding ") != std::string::npos;
    };
    if (absl::IsNotFound(error) || (lacks_name(error) && !lacks_name(semantics.status()))) {
      error = semantics.status();
    }
  }
  return error;
}

}  // namespace wavejit::pcode
