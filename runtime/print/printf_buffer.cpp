#include "runtime/print/printf_buffer.h"

#include <map>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "runtime/print/format.h"

namespace wavejit::print {
namespace {

struct Head {
  uint32_t used;  // After the head.
  uint32_t size;
};

// A kernel that finds no room leaves no sign of it, so this much is kept as a margin.
constexpr uint32_t kLargestRecord = 1 << 20;

struct Description {
  std::vector<uint32_t> sizes;
  std::string format;
};

// OpenCL has "ID:COUNT:SIZE:...:FORMAT". HIP has "0:0:HASH,FORMAT".
struct Descriptions {
  void Add(llvm::StringRef line) {
    const auto take = [&](unsigned radix) {
      uint64_t number = 0;
      line.consumeInteger(radix, number);
      line = line.substr(1);
      return number;
    };
    const uint64_t id = take(10);
    const uint64_t count = take(10);
    if (id == 0) {
      const uint64_t hash = take(16);
      by_key[hash].format = line.str();
      are_hips = true;
      return;
    }
    Description& description = by_key[id];
    while (description.sizes.size() < count && !line.empty()) description.sizes.push_back(take(10));
    description.format = absl::StrReplaceAll(line.str(), {{"\\a", "\a"},
                                                          {"\\b", "\b"},
                                                          {"\\f", "\f"},
                                                          {"\\n", "\n"},
                                                          {"\\r", "\r"},
                                                          {"\\v", "\v"},
                                                          {"\\72", ":"}});
  }

  std::map<uint64_t, Description> by_key;
  bool are_hips = false;
};

// Both give the record's size, or 0 if it is damaged.
size_t ReadOpenClRecord(std::string_view bytes, const Descriptions& known, Transcript& transcript) {
  const auto found = known.by_key.find(llvm::support::endian::read32le(bytes.data()));
  if (found == known.by_key.end()) return 0;
  const auto& [sizes, format] = found->second;
  transcript.Add(Format(format, {bytes.substr(4), sizes}), /*is_error=*/false);
  return std::accumulate(sizes.begin(), sizes.end(), size_t{4});
}

size_t ReadHipRecord(std::string_view bytes, const Descriptions& known, Transcript& transcript) {
  const uint32_t control = llvm::support::endian::read32le(bytes.data());
  Arguments arguments(bytes.substr(4));
  const bool is_hashed = (control & 2) != 0;
  std::optional<std::string_view> format =
      is_hashed ? arguments.NextNumber() : arguments.NextString();
  if (!format) return 0;
  if (is_hashed) {
    const auto found = known.by_key.find(llvm::support::endian::read64le(format->data()));
    if (found == known.by_key.end()) return 0;
    format = found->second.format;
  }
  transcript.Add(Format(*format, arguments), /*is_error=*/(control & 1) != 0);
  return control >> 2;
}

}  // namespace

void PreparePrintfBuffer(const Mapping& memory) {
  reinterpret_cast<Head*>(memory.host)->size = memory.size;
}

absl::Status ReadPrintfBuffer(const Mapping& memory, std::span<const std::string> formats,
                              Transcript& transcript) {
  const uint64_t room = memory.size - sizeof(Head);
  const uint64_t used =
      std::min<uint64_t>(std::exchange(reinterpret_cast<Head*>(memory.host)->used, 0), room);
  if (used == 0) return absl::OkStatus();
  Descriptions known;
  for (const std::string& line : formats) known.Add(line);
  std::string_view bytes(reinterpret_cast<const char*>(memory.host) + sizeof(Head), used);
  while (bytes.size() >= 4) {
    const size_t size =
        (known.are_hips ? ReadHipRecord : ReadOpenClRecord)(bytes, known, transcript);
    if (size == 0 || size > bytes.size())
      return absl::InvalidArgumentError("the kernel has damaged its printf buffer");
    bytes.remove_prefix(size);
  }
  if (used + kLargestRecord <= room) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat("the kernel has filled its printf buffer of ",
                                                   memory.size >> 20,
                                                   " MiB, so text may be missing"));
}

}  // namespace wavejit::print
