#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/pcode/error.h"

// Pcode as it is written. All text points into the spec files.
namespace wavejit::pcode {

struct Expr {
  enum Kind : uint8_t {
    kName,
    kNumber,
    kString,
    kUnary,          // text is the operator
    kBinary,         // text is the operator
    kChoice,         // condition, then, else
    kCall,           // callee, arguments...
    kIndex,          // value, index
    kSlice,          // value, high, low
    kArray,          // elements...
    kArrayType,      // length, element
    kComprehension,  // text is the counter; from, to, element
    kBlock,          // statements...
    kIf,             // condition, then[, else]
    kFor,            // text is the counter; from, to, body
    kLet,            // text is the name; value[, type]
    kVar,            // likewise
    kAssign,         // place, value
  };

  Kind kind;
  Location where;
  std::string_view text;
  std::vector<Expr> children;
};

struct Parameter {
  std::string_view name;
  std::optional<Expr> type;
  Location where;
};

struct FunctionDecl {
  enum Role : uint8_t { kConstant, kFunction, kInput, kOutput };

  Role role;
  std::string_view name;
  std::vector<Parameter> parameters;
  Expr body;
  Location where;
  bool is_traced = false;
};

// `(X, Y) in [(a, b), (c, d)]`
struct FamilyAxis {
  std::vector<std::string_view> variables;
  std::vector<std::vector<Expr>> rows;
};

// A name with {X} holes, and the items that fill them.
struct Family {
  std::string_view pattern;
  std::vector<FamilyAxis> axes;
  Location where;
};

enum class Unit : uint8_t { kSalu, kValu, kSmem, kVmem, kLds, kMatrix };

struct InstructionDecl {
  Unit unit;
  bool approximate;
  Family family;
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  Expr body;
  std::string_view source;
};

struct AliasDecl {
  Family family;
  std::string_view target;
};

// Says how well some instructions are known. Its pattern may have stars.
struct MarkDecl {
  enum Kind : uint8_t { kMeasured, kInferred, kModelled };

  Kind kind;
  Family family;
};

struct BitRange {
  unsigned low = 0;
  unsigned width = 0;

  bool operator==(const BitRange&) const = default;
};

struct EncodingDecl {
  struct Field {
    std::string_view name;
    BitRange bits;
  };
  struct Match {
    std::string_view field;  // If empty, `bits` says where.
    BitRange bits;
    uint32_t value;
    Location where;
  };

  std::string_view name;
  std::optional<Unit> unit;
  bool second = false;
  std::vector<std::string_view> parents;
  std::vector<std::string_view> required;
  std::vector<std::pair<std::string_view, uint32_t>> spare;
  std::vector<Field> fields;
  std::vector<Match> matches;
  std::vector<FunctionDecl> functions;
  Location where;
};

// What all the files say about one generation.
struct GenerationDecl {
  std::string_view name;
  std::string_view parent;
  std::vector<FunctionDecl> functions;
  std::vector<InstructionDecl> instructions;
  std::vector<AliasDecl> aliases;
  std::vector<MarkDecl> marks;
  std::vector<EncodingDecl> encodings;
  std::vector<Family> dropped_instructions;
  std::vector<std::string_view> dropped_encodings;
  Location where;
};

using Syntax = std::deque<GenerationDecl>;

}  // namespace wavejit::pcode
