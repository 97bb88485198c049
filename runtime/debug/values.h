#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/machine/wave.h"
#include "runtime/debug/subject.h"
#include "runtime/debug/types.h"

namespace wavejit::debug {

inline constexpr uint64_t kMaxShownElements = 1 << 16;

struct Place {
  // Takes a flat address to the space that it reaches.
  static Place At(Space space, uint64_t address, unsigned lane);
  bool operator==(const Place&) const = default;

  Space space = Space::kGlobal;
  uint64_t address = 0;
  unsigned lane = 0;  // Whose scratch it is.
};

struct Value {
  // It has neither if it could not be read.
  struct Lane {
    bool operator==(const Lane&) const = default;

    std::optional<Place> place;
    std::string bytes;
  };

  const Lane& operator[](size_t lane) const { return lanes[lanes.size() == 1 ? 0 : lane]; }
  Value Part(const Type* part, uint64_t offset) const;

  const Type* type = nullptr;
  std::vector<Lane> lanes;  // One stands for all.
  bool is_untyped = false;  // Only its address is known.
  std::string note;
};

template <typename T>
std::string BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// One line of `print`.
struct Row {
  std::string name;
  std::string type;
  std::vector<std::string> values;  // "?" could not be read.
  std::string note;
};

// What one wave sees. Without a wave, there is only global memory.
class Memory {
 public:
  Memory(const Subject& subject, const Wave* wave) : subject_(subject), wave_(wave) {}

  // These two give nothing for what cannot be read.
  std::optional<std::string> Read(const Place& place, uint64_t size) const;
  std::optional<std::string> Read(const Value::Lane& lane, uint64_t size) const;
  std::string Format(const Value::Lane& lane, const Type& type, bool in_hex = false) const;
  std::string Describe(const Place& place) const;
  // Adds a row for each number in the value, or one for an array that all lanes share.
  void Show(const std::string& name, const Value& value, bool in_hex, std::vector<Row>& rows) const;

 private:
  void ShowParts(const std::string& name, const Value& value, bool in_hex, size_t& budget,
                 std::vector<Row>& rows) const;
  Row RowOf(const std::string& name, const Value& value, bool in_hex) const;

  const Subject& subject_;
  const Wave* const wave_;
};

uint64_t BitsOf(const std::string& bytes);

}  // namespace wavejit::debug
