#include "tools/wavejit/npy.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"
#include "tools/wavejit/errors.h"
#include "tools/wavejit/python_literal.h"

namespace wavejit::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr uint32_t kMaxHeaderBytes = 1 << 20;
constexpr size_t kHeaderAlignment = 64;

absl::Status Damaged() { return BadInput("its .npy header is damaged"); }

std::string Latin1ToUtf8(const std::string& text) {
  std::string utf8;
  for (const unsigned char code : text) {
    if (code >= 0x80) utf8 += static_cast<char>(0xc0 | (code >> 6));
    utf8 += static_cast<char>(code >= 0x80 ? code & 0xbf : code);
  }
  return utf8;
}

absl::StatusOr<std::string> ReadHeaderText(std::istream& file) {
  std::array<char, kMagic.size() + 2> start = {};
  file.read(start.data(), start.size());
  if (!std::string_view(start.data(), start.size()).starts_with(kMagic)) {
    return BadInput("it is not a NumPy array; for raw bytes, use a name that does not end in .npy");
  }
  if (!file) return Damaged();
  const int version = static_cast<uint8_t>(start[kMagic.size()]);
  if (version < 1 || version > 3) return BadInput(".npy version ", version, " is not supported");
  uint32_t length = 0;
  file.read(reinterpret_cast<char*>(&length), version == 1 ? 2 : 4);
  if (length > kMaxHeaderBytes) return Damaged();
  std::string text(length, '\0');
  if (!file.read(text.data(), length)) return Damaged();
  return version == 3 ? text : Latin1ToUtf8(text);
}

absl::StatusOr<std::vector<uint64_t>> ParseShape(const PythonLiteral& tuple) {
  if (!tuple.is_sequence()) return Damaged();
  std::vector<uint64_t> shape;
  for (const PythonLiteral& item : tuple.items) {
    // Python 2 wrote 3L.
    if (llvm::StringRef(item.source).rtrim('L').getAsInteger(10, shape.emplace_back())) {
      return Damaged();
    }
  }
  return shape;
}

// It saturates, and no file is that large.
uint64_t ArrayBytes(uint64_t item_bytes, const std::vector<uint64_t>& shape) {
  for (const uint64_t length : shape) item_bytes = llvm::SaturatingMultiply(item_bytes, length);
  return item_bytes;
}

struct Item {
  uint64_t bytes = 0;
  uint64_t swapped_bytes = 1;
};

// A type such as "<f4", ">c8" or "<M8[ns]".
absl::StatusOr<Item> ParsePlainType(std::string_view name) {
  llvm::StringRef rest = llvm::StringRef(name).ltrim("<>|=").split('[').first;
  if (rest.starts_with("O")) return BadInput("it holds Python objects (dtype object)");
  uint32_t count = 0;
  if (rest.empty() || !llvm::StringRef("biufcmMSUV").contains(rest[0]) ||
      rest.drop_front().getAsInteger(10, count)) {
    return BadInput("its dtype '", std::string(name), "' is not supported");
  }
  const char kind = rest[0];
  Item item = {.bytes = uint64_t{count} * (kind == 'U' ? 4 : 1)};
  if (name[0] != '>' || kind == 'S' || kind == 'V') return item;
  item.swapped_bytes = std::max<uint64_t>(1, kind == 'c' ? count / 2 : count);
  if (kind == 'U') item.swapped_bytes = 4;
  if (item.bytes % item.swapped_bytes != 0) return Damaged();
  return item;
}

// A struct is a list of (name, type) or (name, type, shape), which includes its padding.
absl::StatusOr<Item> ParseType(const PythonLiteral& type) {
  if (type.is_string()) return ParsePlainType(type.unquoted());
  if (!type.is_sequence()) return Damaged();
  Item whole;
  for (const PythonLiteral& field : type.items) {
    if (field.items.size() < 2) return Damaged();
    WAVEJIT_ASSIGN_OR_RETURN(Item item, ParseType(field.items[1]));
    if (item.swapped_bytes != 1) {
      return BadInput("its field ", std::string(field.items[0].source),
                      " is big-endian; save a.astype(a.dtype.newbyteorder('<'))");
    }
    if (field.items.size() > 2) {
      WAVEJIT_ASSIGN_OR_RETURN(const auto shape, ParseShape(field.items[2]));
      item.bytes = ArrayBytes(item.bytes, shape);
    }
    whole.bytes = llvm::SaturatingAdd(whole.bytes, item.bytes);
  }
  return whole;
}

void FortranToC(const NpyLayout& layout, std::span<uint8_t> data) {
  const std::vector<uint64_t>& shape = layout.format.shape;
  const std::vector<uint8_t> stored(data.begin(), data.end());
  std::vector<uint64_t> strides(shape.size());
  uint64_t stride = layout.item_bytes;
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) strides[axis] = stride;

  std::vector<uint64_t> index(shape.size());
  uint64_t place = 0;
  for (uint64_t from = 0; from < stored.size(); from += layout.item_bytes) {
    std::memcpy(&data[place], &stored[from], layout.item_bytes);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      place += strides[axis];
      if (++index[axis] < shape[axis]) break;
      place -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
}

}  // namespace

bool IsNpyPath(const std::string& path) { return absl::EndsWithIgnoreCase(path, ".npy"); }

absl::StatusOr<NpyLayout> ReadNpyHeader(std::istream& file) {
  WAVEJIT_ASSIGN_OR_RETURN(const std::string text, ReadHeaderText(file));
  const auto header = PythonLiteral::Parse(text);
  if (!header) return Damaged();
  const PythonLiteral* type = header->Find("descr");
  const PythonLiteral* order = header->Find("fortran_order");
  const PythonLiteral* shape = header->Find("shape");
  if (type == nullptr || order == nullptr || shape == nullptr) return Damaged();
  if (order->source != "True" && order->source != "False") return Damaged();

  WAVEJIT_ASSIGN_OR_RETURN(const Item item, ParseType(*type));
  NpyLayout layout = {.format = {.dtype = std::string(type->source)},
                      .item_bytes = item.bytes,
                      .swapped_bytes = item.swapped_bytes,
                      .fortran_order = order->source == "True"};
  if (item.swapped_bytes != 1) layout.format.dtype[1] = '<';
  WAVEJIT_ASSIGN_OR_RETURN(layout.format.shape, ParseShape(*shape));
  layout.data_bytes = ArrayBytes(item.bytes, layout.format.shape);
  return layout;
}

void ToKernelOrder(const NpyLayout& layout, std::span<uint8_t> data) {
  if (const uint64_t width = layout.swapped_bytes; width != 1) {
    for (size_t i = 0; i < data.size(); i += width) std::ranges::reverse(data.subspan(i, width));
  }
  if (layout.fortran_order) FortranToC(layout, data);
}

std::string NpyHeader(const ArrayFormat& format) {
  std::string text =
      absl::StrCat("{'descr': ", format.dtype, ", 'fortran_order': False, 'shape': (",
                   absl::StrJoin(format.shape, ", "), format.shape.size() == 1 ? "," : "", "), }");
  const bool is_version1 = text.size() + kHeaderAlignment <= UINT16_MAX &&
                           std::ranges::all_of(text, absl::ascii_isascii);
  const size_t length_bytes = is_version1 ? 2 : 4;
  std::string header(kMagic);
  header += {is_version1 ? '\1' : '\3', '\0'};
  const size_t start = header.size() + length_bytes;
  const uint32_t length = llvm::alignTo(start + text.size() + 1, kHeaderAlignment) - start;
  text.resize(length - 1, ' ');
  return header.append(reinterpret_cast<const char*>(&length), length_bytes) + text + '\n';
}

}  // namespace wavejit::cli
