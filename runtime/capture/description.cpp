#include "runtime/capture/description.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

namespace wavejit::capture {
namespace {

namespace json = llvm::json;

// LLVM's parser recurses without a limit.
constexpr unsigned kMaxDepth = 8;

template <typename T, typename... Kinds>
concept OneOf = (std::same_as<std::remove_const_t<T>, Kinds> || ...);

// These names are the file's format.
void Fields(OneOf<Range> auto& range, auto visit) {
  visit("address", range.address);
  visit("size", range.size);
}

void Fields(OneOf<Description::Region> auto& region, auto visit) {
  Fields(region.range, visit);
  visit("writable", region.writable);
  visit("name", region.name);
}

void Fields(OneOf<Description::Argument> auto& argument, auto visit) {
  visit("name", argument.name);
  visit("type", argument.type);
  visit("is_buffer", argument.is_buffer);
  visit("size", argument.size);
  visit("value", argument.value);
}

void Fields(OneOf<Description::Line> auto& line, auto visit) {
  visit("pc", line.pc);
  visit("source", line.source);
}

void Fields(OneOf<Description::DebugFile> auto& file, auto visit) {
  visit("base", file.base);
  visit("base64", file.base64);
}

void Fields(OneOf<Description> auto& launch, auto visit) {
  visit("target", launch.target);
  visit("kernel", launch.kernel);
  visit("is_named", launch.is_named);
  visit("allows_copies", launch.allows_copies);
  visit("descriptor", launch.descriptor);
  visit("packet", launch.packet);
  visit("packet_address", launch.packet_address);
  visit("queue_address", launch.queue_address);
  visit("dispatch_id", launch.dispatch_id);
  visit("preloaded", launch.preloaded);
  visit("user_sgprs", launch.user_sgprs);
  visit("cluster", launch.cluster);
  visit("is_cooperative", launch.is_cooperative);
  visit("first_group", launch.first_group);
  visit("hostcall_buffer", launch.hostcall_buffer);
  visit("arguments", launch.arguments);
  visit("lines", launch.lines);
  visit("debug_file", launch.debug_file);
  visit("regions", launch.regions);
  visit("saved", launch.saved);
  visit("written", launch.written);
  visit("digests", launch.digests);
  visit("wave_instructions", launch.wave_instructions);
  visit("fault", launch.fault);
  visit("max_instructions", launch.max_instructions);
}

// The hardware's structures go as their bytes, in hexadecimal.
template <typename T>
concept Raw = OneOf<T, KernelDescriptor, DispatchPacket>;

// Older files lack such a field.
template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <typename T>
json::Value Encode(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return value;
  } else if constexpr (OneOf<T, std::string>) {
    return json::isUTF8(value) ? value : json::fixUTF8(value);
  } else if constexpr (Raw<T>) {
    return llvm::toHex(llvm::ArrayRef(reinterpret_cast<const uint8_t*>(&value), sizeof value));
  } else if constexpr (Optional<T>) {
    return value ? Encode(*value) : nullptr;
  } else if constexpr (std::ranges::range<T>) {
    json::Array array;
    for (const auto& element : value) array.push_back(Encode(element));
    return array;
  } else {
    json::Object object;
    Fields(value,
           [&](llvm::StringLiteral name, const auto& field) { object[name] = Encode(field); });
    return object;
  }
}

// On failure, `bad` names the outermost field at fault.
template <typename T>
bool Decode(const json::Value& from, T& value, llvm::StringRef& bad) {
  if constexpr (OneOf<T, bool, std::string>) {
    json::Path::Root root;
    return fromJSON(from, value, root);
  } else if constexpr (std::is_integral_v<T>) {
    const std::optional<uint64_t> number = from.getAsUINT64();
    value = number.value_or(0);
    return number == value;
  } else if constexpr (Raw<T>) {
    std::string bytes;
    if (!llvm::tryGetFromHex(from.getAsString().value_or(""), bytes) ||
        bytes.size() != sizeof value) {
      return false;
    }
    std::memcpy(&value, bytes.data(), sizeof value);
    return true;
  } else if constexpr (Optional<T>) {
    return from.kind() == json::Value::Null || Decode(from, value.emplace(), bad);
  } else if constexpr (OneOf<T, std::array<uint32_t, 3>>) {
    std::vector<uint32_t> sizes;
    if (!Decode(from, sizes, bad) || sizes.size() != 3) return false;
    value = {sizes[0], sizes[1], sizes[2]};
    return true;
  } else if constexpr (std::ranges::range<T>) {
    const json::Array* array = from.getAsArray();
    return array != nullptr && llvm::all_of(*array, [&](const json::Value& element) {
             return Decode(element, value.emplace_back(), bad);
           });
  } else {
    const json::Object* object = from.getAsObject();
    bool whole = object != nullptr;
    Fields(value, [&](llvm::StringLiteral name, auto& field) {
      if (!whole) return;
      const json::Value* found = object->get(name);
      whole = found != nullptr ? Decode(*found, field, bad)
                               : Optional<std::remove_cvref_t<decltype(field)>>;
      if (!whole) bad = name;
    });
    return whole;
  }
}

bool IsShallow(std::string_view text) {
  unsigned depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size() && depth <= kMaxDepth; ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (quoted && text[i] == '\\') ++i;
    if (quoted) continue;
    if (text[i] == '[' || text[i] == '{') ++depth;
    if (text[i] == ']' || text[i] == '}') --depth;
  }
  return depth <= kMaxDepth;
}

// Their total size, if they are whole pages in order, each within one of `outer`.
std::optional<uint64_t> SizeWithin(const std::vector<Range>& ranges,
                                   const std::vector<Range>& outer) {
  uint64_t total = 0;
  uint64_t end = 0;
  auto holder = outer.begin();
  for (const Range& range : ranges) {
    if ((range.address | range.size) % kPageBytes != 0 || range.address < end ||
        range.end() <= range.address) {
      return std::nullopt;
    }
    end = range.end();
    while (holder != outer.end() && holder->end() < end) ++holder;
    if (holder == outer.end() || holder->address > range.address) return std::nullopt;
    total += range.size;
  }
  return total;
}

// The field that does not agree with the others, or null.
const char* FindFlaw(const Description& launch) {
  std::vector<Range> regions;
  regions.reserve(launch.regions.size());
  for (const Description::Region& region : launch.regions) regions.push_back(region.range);
  if (!SizeWithin(regions, {{0, UINT64_MAX}})) return "regions";
  if (SizeWithin(launch.saved, regions).value_or(UINT64_MAX) > kMaxSavedBytes) return "saved";
  if (SizeWithin(launch.written, launch.saved) != launch.digests.size() * kPageBytes)
    return "written";
  return std::ranges::is_sorted(launch.lines, {}, &Description::Line::pc) ? nullptr : "lines";
}

}  // namespace

absl::StatusOr<Description> Description::FromJson(std::string_view text) {
  const auto value = IsShallow(text) ? llvm::expectedToOptional(json::parse(text)) : std::nullopt;
  if (!value || value->getAsObject() == nullptr) {
    return absl::InvalidArgumentError("its description is not a JSON object");
  }
  Description launch;
  llvm::StringRef bad;
  if (Decode(*value, launch, bad)) bad = FindFlaw(launch);
  if (bad.empty()) return launch;
  return absl::InvalidArgumentError("its description has no valid '" + bad.str() + "'");
}

std::string Description::ToJson() const { return llvm::formatv("{0}", Encode(*this)); }

uint64_t DigestOf(std::span<const uint8_t> bytes) {
  return llvm::xxh3_64bits(llvm::ArrayRef(bytes.data(), bytes.size()));
}

}  // namespace wavejit::capture
