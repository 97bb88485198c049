#include "runtime/debug/values.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"

namespace wavejit::debug {
namespace {

constexpr size_t kMaxShownParts = 1024;

bool IsScalar(const Type& type) {
  return type.kind == Type::kNumber || type.kind == Type::kPointer;
}

}  // namespace

uint64_t BitsOf(const std::string& bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
  return bits;
}

Place Place::At(Space space, uint64_t address, unsigned lane) {
  if (space == Space::kFlat) {
    const uint64_t aperture = address >> 32 << 32;
    space = aperture == kLdsAperture       ? Space::kLds
            : aperture == kScratchAperture ? Space::kScratch
                                           : Space::kGlobal;
  }
  return {space, space == Space::kGlobal ? address : address & UINT32_MAX,
          space == Space::kScratch ? lane : 0};
}

Value Value::Part(const Type* part, uint64_t offset) const {
  Value value = {part, lanes, false, note};
  for (Lane& lane : value.lanes) {
    if (lane.place) lane.place->address += offset;
    lane.bytes = offset < lane.bytes.size() ? lane.bytes.substr(offset, part->size) : "";
  }
  return value;
}

std::optional<std::string> Memory::Read(const Place& place, uint64_t size) const {
  const auto fits = [&](uint64_t offset, uint64_t limit) {
    return offset <= limit && size <= limit - offset;
  };
  if (place.space == Space::kGlobal) {
    const std::optional<Mapping> mapping = subject_.memory.Find(place.address);
    if (!mapping || !fits(place.address - mapping->address, mapping->size)) return std::nullopt;
    return std::string(reinterpret_cast<char*>(mapping->host) + (place.address - mapping->address),
                       size);
  }
  const bool is_lds = place.space == Space::kLds;
  // A checked wave hides its sizes from time to time.
  const uint64_t limit = is_lds
                             ? subject_.program.target().LdsAllocation(subject_.dispatch.lds_bytes)
                             : subject_.dispatch.scratch_bytes;
  if (wave_ == nullptr || !fits(place.address, limit)) return std::nullopt;
  if (is_lds) return std::string(reinterpret_cast<char*>(wave_->lds) + place.address, size);
  std::string bytes;
  for (uint64_t at = place.address; at < place.address + size; ++at) {
    const uint32_t dword =
        at / 4 < wave_->zeroed_scratch_dwords
            ? wave_->scratch[at / 4 * subject_.dispatch.state.wave_size + place.lane]
            : 0;
    bytes += static_cast<char>(dword >> at % 4 * 8);
  }
  return bytes;
}

std::optional<std::string> Memory::Read(const Value::Lane& lane, uint64_t size) const {
  if (lane.place) return Read(*lane.place, size);
  return lane.bytes.size() < size ? std::nullopt : std::optional(lane.bytes.substr(0, size));
}

std::string Memory::Format(const Value::Lane& lane, const Type& type, bool in_hex) const {
  const std::optional<std::string> bytes = IsScalar(type) ? Read(lane, type.size) : std::nullopt;
  if (!bytes) return "?";
  if (in_hex || type.kind == Type::kPointer) return absl::StrFormat("0x%x", BitsOf(*bytes));
  return type.number->Format(bytes->data());
}

std::string Memory::Describe(const Place& place) const {
  if (place.space == Space::kGlobal) return subject_.wording.place(place.address);
  return absl::StrCat("at offset ", place.address,
                      place.space == Space::kLds ? " of LDS" : " of scratch");
}

Row Memory::RowOf(const std::string& name, const Value& value, bool in_hex) const {
  const bool is_array = value.type->kind == Type::kArray;
  const Type& type = is_array ? *value.type->element : *value.type;
  Row row = {name,
             type.kind == Type::kNumber    ? type.number->name
             : type.kind == Type::kPointer ? "pointer"
                                           : "unknown",
             {},
             value.note};
  if (is_array) {
    for (uint64_t i = 0; i < std::min(value.type->count, kMaxShownElements); ++i)
      row.values.push_back(Format(value.Part(&type, i * type.size)[0], type, in_hex));
    if (value.type->count > kMaxShownElements) row.note = "and more";
    return row;
  }
  for (const Value::Lane& lane : value.lanes) row.values.push_back(Format(lane, type, in_hex));
  if (type.kind != Type::kPointer ||
      std::ranges::count(row.values, row.values[0]) != std::ssize(row.values))
    return row;
  row.values.resize(1);
  if (const std::optional<std::string> bytes = Read(value[0], type.size);
      bytes && BitsOf(*bytes) != 0)
    absl::StrAppend(&row.note, row.note.empty() ? "" : "; ",
                    Describe(Place::At(type.space, BitsOf(*bytes), 0)));
  return row;
}

void Memory::ShowParts(const std::string& name, const Value& value, bool in_hex, size_t& budget,
                       std::vector<Row>& rows) const {
  if (budget == 0) return;
  --budget;
  const Type& type = *value.type;
  if (type.kind == Type::kStruct) {
    for (const Type::Member& member : type.members) {
      ShowParts(member.name.empty() ? name : name + "." + member.name,
                value.Part(member.type, member.offset), in_hex, budget, rows);
    }
  } else if (type.kind == Type::kArray && (value.lanes.size() > 1 || !IsScalar(*type.element))) {
    for (uint64_t i = 0; i < type.count && budget != 0; ++i) {
      ShowParts(absl::StrCat(name, "[", i, "]"), value.Part(type.element, i * type.element->size),
                in_hex, budget, rows);
    }
  } else {
    rows.push_back(RowOf(name, value, in_hex));
  }
}

void Memory::Show(const std::string& name, const Value& value, bool in_hex,
                  std::vector<Row>& rows) const {
  size_t budget = kMaxShownParts;
  ShowParts(name, value, in_hex, budget, rows);
  if (budget == 0 && !rows.empty()) rows.back().note = "no more parts are shown";
}

}  // namespace wavejit::debug
