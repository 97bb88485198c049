#include "lib/loader/linker.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <set>

#include "absl/strings/str_join.h"
#include "lib/loader/image.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELF.h"

namespace wavejit {
namespace {

namespace elf = llvm::ELF;
using File = llvm::object::ELF64LEFile;
using Header = File::Elf_Shdr;
using Part = AddressFixup::Part;

constexpr uint64_t kCodeAlignment = 256;
constexpr size_t kMaxListedSymbols = 20;

template <typename T>
absl::StatusOr<T> Checked(llvm::Expected<T> value) {
  if (!value) return Damaged(llvm::toString(value.takeError()));
  return std::move(*value);
}

absl::Status TooLarge() {
  return absl::InvalidArgumentError(absl::StrCat("the code object needs more than the limit of ",
                                                 kMaxImageBytes >> 30, " GiB of memory"));
}

// A symbol's value.
struct Value {
  enum class Kind : uint8_t { kUndefined, kNumber, kImageOffset };
  Kind kind = Kind::kUndefined;
  uint64_t number = 0;
  llvm::StringRef name;
};

// AMDGPUUsage, "Relocation Records".
struct RelocationRule {
  enum class Form : uint8_t { kAbsolute, kPcRelative, kGot, kBase, kBranch };
  uint32_t type;
  Form form;
  Part part;
};
using Form = RelocationRule::Form;
constexpr RelocationRule kRelocationRules[] = {
    {elf::R_AMDGPU_ABS32_LO, Form::kAbsolute, Part::kLow},
    {elf::R_AMDGPU_ABS32_HI, Form::kAbsolute, Part::kHigh},
    {elf::R_AMDGPU_ABS32, Form::kAbsolute, Part::kLow},
    {elf::R_AMDGPU_ABS64, Form::kAbsolute, Part::kWhole},
    {elf::R_AMDGPU_REL32_LO, Form::kPcRelative, Part::kLow},
    {elf::R_AMDGPU_REL32_HI, Form::kPcRelative, Part::kHigh},
    {elf::R_AMDGPU_REL32, Form::kPcRelative, Part::kLow},
    {elf::R_AMDGPU_REL64, Form::kPcRelative, Part::kWhole},
    {elf::R_AMDGPU_GOTPCREL32_LO, Form::kGot, Part::kLow},
    {elf::R_AMDGPU_GOTPCREL32_HI, Form::kGot, Part::kHigh},
    {elf::R_AMDGPU_GOTPCREL, Form::kGot, Part::kLow},
    {elf::R_AMDGPU_RELATIVE64, Form::kBase, Part::kWhole},
    {elf::R_AMDGPU_REL16, Form::kBranch, Part::kLow},
};

class Linker {
 public:
  Linker(const File& file, llvm::ArrayRef<Header> headers, CodeObject& code)
      : file_(file), headers_(headers), code_(code), name_budget_(16 * file.getBufSize()) {}

  absl::StatusOr<LinkResult> Run() {
    WAVEJIT_RETURN_IF_ERROR(CheckSizes());
    offsets_.resize(headers_.size());
    if (code_.relocatable) {
      WAVEJIT_RETURN_IF_ERROR(PlaceArray(elf::SHT_INIT_ARRAY, "__init_array"));
      WAVEJIT_RETURN_IF_ERROR(PlaceArray(elf::SHT_FINI_ARRAY, "__fini_array"));
    }
    for (size_t index = 0; index < headers_.size(); ++index) {
      if (offsets_[index]) continue;
      WAVEJIT_RETURN_IF_ERROR(headers_[index].sh_type == elf::SHT_NOTE ? ReadNotes(headers_[index])
                                                                       : PlaceSection(index));
    }
    WAVEJIT_RETURN_IF_ERROR(SortSections());
    for (size_t index = 0; index < headers_.size(); ++index) {
      WAVEJIT_RETURN_IF_ERROR(ReadSymbols(index));
    }
    // A shared object lists its exported symbols twice.
    const auto key = [](const Symbol& symbol) { return std::tie(symbol.offset, symbol.name); };
    std::ranges::sort(code_.symbols, {}, key);
    code_.symbols.erase(std::ranges::unique(code_.symbols, {}, key).begin(), code_.symbols.end());
    WAVEJIT_RETURN_IF_ERROR(PlaceLdsSymbols());

    got_ = {.name = ".got", .offset = llvm::alignTo(code_.image_size, 8)};
    for (const Header& header : headers_) WAVEJIT_RETURN_IF_ERROR(Relocate(header));
    if (!undefined_.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("undefined symbols: ", absl::StrJoin(undefined_, ", ")));
    }
    if (!got_.bytes.empty()) {
      got_.size = got_.bytes.size();
      WAVEJIT_RETURN_IF_ERROR(AddSection(std::move(got_)));
    }
    return result_;
  }

 private:
  struct LdsSymbol {
    Value* value;
    uint64_t size;
    uint64_t alignment;
  };

  // Sections that share bytes would let a small file cost much time and memory.
  absl::Status CheckSizes() const {
    uint64_t left = file_.getBufSize();
    for (const Header& header : headers_) {
      if (header.sh_type == elf::SHT_NOBITS || header.sh_type == elf::SHT_NULL) continue;
      if (header.sh_size > left) return Damaged("its sections are larger than the file");
      left -= header.sh_size;
    }
    return absl::OkStatus();
  }

  // So would many names that share one long string.
  absl::StatusOr<llvm::StringRef> Name(llvm::Expected<llvm::StringRef> read) {
    WAVEJIT_ASSIGN_OR_RETURN(const llvm::StringRef name, Checked(std::move(read)));
    if (name.size() > name_budget_) return Damaged("its names are far larger than the file");
    name_budget_ -= name.size();
    return name;
  }

  absl::Status ReadNotes(const Header& header) {
    WAVEJIT_RETURN_IF_ERROR(Checked(file_.getSectionContents(header)).status());
    llvm::Error error = llvm::Error::success();
    for (const File::Elf_Note note : file_.notes(header, error)) {
      if (note.getName() != "AMDGPU" || note.getType() != elf::NT_AMDGPU_METADATA) continue;
      const auto bytes = note.getDesc(std::max<uint64_t>(header.sh_addralign, 4));
      result_.metadata.emplace_back(bytes.data(), bytes.size());
    }
    return error ? Damaged(llvm::toString(std::move(error))) : absl::OkStatus();
  }

  static absl::StatusOr<uint64_t> Align(uint64_t offset, uint64_t alignment) {
    if (alignment > kImageAlignment) {
      return Damaged("an alignment of ", alignment, " is above the limit of ", kImageAlignment);
    }
    return llvm::alignTo(offset, std::max<uint64_t>(alignment, 1));
  }

  absl::Status AddSection(Section section) {
    if (section.offset > kMaxImageBytes || section.size > kMaxImageBytes - section.offset) {
      return TooLarge();
    }
    code_.image_size = std::max(code_.image_size, section.offset + section.size);
    if (section.size > 0) code_.sections.push_back(std::move(section));
    return absl::OkStatus();
  }

  absl::Status PlaceSection(size_t index) {
    const Header& header = headers_[index];
    const uint32_t type = header.sh_type;
    const bool holds_data = type == elf::SHT_PROGBITS || type == elf::SHT_NOBITS ||
                            type == elf::SHT_INIT_ARRAY || type == elf::SHT_FINI_ARRAY;
    if (!holds_data || (header.sh_flags & elf::SHF_ALLOC) == 0) return absl::OkStatus();
    WAVEJIT_ASSIGN_OR_RETURN(const llvm::StringRef name, Name(file_.getSectionName(header)));
    Section section{name.str(), header.sh_addr, header.sh_size,
                    (header.sh_flags & elf::SHF_WRITE) != 0,
                    (header.sh_flags & elf::SHF_EXECINSTR) != 0};
    if (code_.relocatable) {
      const uint64_t least = section.executable ? kCodeAlignment : 8;
      WAVEJIT_ASSIGN_OR_RETURN(
          section.offset, Align(code_.image_size, std::max<uint64_t>(header.sh_addralign, least)));
    }
    if (type != elf::SHT_NOBITS) {
      WAVEJIT_ASSIGN_OR_RETURN(const auto bytes, Checked(file_.getSectionContents(header)));
      section.bytes = bytes.vec();
    }
    offsets_[index] = section.offset;
    return AddSection(std::move(section));
  }

  // Joins the tables of constructors or destructors as lld does: by the priority that ends each
  // section's name, and last those with none.
  absl::Status PlaceArray(uint32_t type, const std::string& symbol) {
    std::vector<std::pair<uint64_t, size_t>> order;
    for (size_t index = 0; index < headers_.size(); ++index) {
      if (headers_[index].sh_type != type) continue;
      WAVEJIT_ASSIGN_OR_RETURN(const auto name, Name(file_.getSectionName(headers_[index])));
      uint64_t priority = 0;
      if (!llvm::to_integer(name.rsplit('.').second, priority, 10)) priority = UINT64_MAX;
      order.emplace_back(priority, index);
    }
    std::ranges::sort(order);
    provided_[symbol + "_start"] = code_.image_size;
    for (const auto& [priority, index] : order) WAVEJIT_RETURN_IF_ERROR(PlaceSection(index));
    provided_[symbol + "_end"] = code_.image_size;
    return absl::OkStatus();
  }

  absl::Status SortSections() {
    std::ranges::sort(code_.sections, {}, &Section::offset);
    const auto overlap = std::ranges::adjacent_find(
        code_.sections,
        [](const Section& a, const Section& b) { return a.offset + a.size > b.offset; });
    if (overlap == code_.sections.end()) return absl::OkStatus();
    return Damaged("section ", overlap->name, " overlaps the next");
  }

  absl::Status ReadSymbols(size_t index) {
    const Header& table = headers_[index];
    if (table.sh_type != elf::SHT_SYMTAB && table.sh_type != elf::SHT_DYNSYM) {
      return absl::OkStatus();
    }
    WAVEJIT_ASSIGN_OR_RETURN(const auto symbols, Checked(file_.symbols(&table)));
    WAVEJIT_ASSIGN_OR_RETURN(const auto names, Checked(file_.getStringTableForSymtab(table)));
    std::vector<Value>& values = tables_[index];
    values.resize(symbols.size(), {Value::Kind::kNumber});
    for (size_t i = 1; i < symbols.size(); ++i) {
      WAVEJIT_ASSIGN_OR_RETURN(values[i].name, Name(symbols[i].getName(names)));
      WAVEJIT_RETURN_IF_ERROR(Define(symbols[i], values[i]));
    }
    return absl::OkStatus();
  }

  absl::Status Define(const File::Elf_Sym& symbol, Value& value) {
    const uint32_t home = symbol.st_shndx;
    if (home == elf::SHN_ABS) {
      value.number = symbol.st_value;
    } else if (home == elf::SHN_AMDGPU_LDS) {
      lds_symbols_.push_back({&value, symbol.st_size, symbol.st_value});
    } else if (home == elf::SHN_COMMON) {
      WAVEJIT_ASSIGN_OR_RETURN(const uint64_t offset, Align(code_.image_size, symbol.st_value));
      WAVEJIT_RETURN_IF_ERROR(
          AddSection({".bss." + value.name.str(), offset, symbol.st_size, true}));
      return Publish(symbol, offset, value);
    } else if (const auto start = SectionOffset(home)) {
      return Publish(symbol, symbol.st_value + (code_.relocatable ? *start : 0), value);
    } else if (const auto found = provided_.find(value.name); found != provided_.end()) {
      value.kind = Value::Kind::kImageOffset;
      value.number = found->second;
    } else if (symbol.getBinding() != elf::STB_WEAK) {
      value.kind = Value::Kind::kUndefined;
    }
    return absl::OkStatus();
  }

  std::optional<uint64_t> SectionOffset(size_t index) const {
    return index < offsets_.size() ? offsets_[index] : std::nullopt;
  }

  absl::Status Publish(const File::Elf_Sym& symbol, uint64_t offset, Value& value) {
    value.kind = Value::Kind::kImageOffset;
    value.number = offset;
    if (value.name.empty() || symbol.getType() == elf::STT_SECTION) return absl::OkStatus();
    if (offset > code_.image_size || symbol.st_size > code_.image_size - offset) {
      return Damaged("symbol ", value.name.str(), " lies outside its section");
    }
    const SymbolKind kind = symbol.getType() == elf::STT_FUNC     ? SymbolKind::kFunction
                            : symbol.getType() == elf::STT_OBJECT ? SymbolKind::kVariable
                                                                  : SymbolKind::kLabel;
    code_.symbols.push_back(
        {value.name.str(), kind, offset, symbol.st_size, symbol.getBinding() != elf::STB_LOCAL});
    return absl::OkStatus();
  }

  // LDS symbols follow the largest static LDS of any kernel. Those of no size come last, where
  // dynamic LDS starts.
  absl::Status PlaceLdsSymbols() {
    if (lds_symbols_.empty()) return absl::OkStatus();
    uint64_t end = 0;
    for (const Symbol& symbol : code_.symbols) {
      const auto bytes = code_.Bytes(symbol.offset, sizeof(uint32_t));
      if (!symbol.name.ends_with(kDescriptorSuffix) || bytes.empty()) continue;
      end = std::max<uint64_t>(end, llvm::support::endian::read32le(bytes.data()));
    }
    // Values lie in the order of their table, which breaks ties.
    std::ranges::sort(lds_symbols_, {},
                      [](const LdsSymbol& s) { return std::pair(s.size == 0, s.value); });
    for (const LdsSymbol& symbol : lds_symbols_) {
      WAVEJIT_ASSIGN_OR_RETURN(symbol.value->number, Align(end, symbol.alignment));
      end = llvm::SaturatingAdd(symbol.value->number, symbol.size);
      if (end > code_.target->lds_bytes) {
        return absl::InvalidArgumentError(
            absl::StrCat("LDS symbol ", symbol.value->name.str(), " does not fit in the ",
                         code_.target->lds_bytes, " bytes of ", code_.target->name));
      }
    }
    result_.lds_bytes = static_cast<uint32_t>(end);
    return absl::OkStatus();
  }

  absl::Status Relocate(const Header& header) {
    const uint32_t type = header.sh_type;
    if (type != elf::SHT_RELA && type != elf::SHT_REL && type != elf::SHT_RELR &&
        type != elf::SHT_CREL) {
      return absl::OkStatus();
    }
    // Debug sections are not loaded, and a shared object keeps static relocations only as a record.
    std::optional<uint64_t> start = code_.relocatable ? SectionOffset(header.sh_info) : 0;
    if (!start || (!code_.relocatable && (header.sh_flags & elf::SHF_ALLOC) == 0)) {
      return absl::OkStatus();
    }
    if (type != elf::SHT_RELA) {
      return absl::InvalidArgumentError("only relocation sections of type RELA are supported");
    }
    WAVEJIT_ASSIGN_OR_RETURN(const auto relocations, Checked(file_.relas(header)));
    const std::vector<Value>& values = tables_[header.sh_link];
    for (const File::Elf_Rela& relocation : relocations) {
      const uint32_t index = relocation.getSymbol(false);
      if (index >= values.size()) return Damaged("a relocation names no symbol");
      if (values[index].kind != Value::Kind::kUndefined) {
        WAVEJIT_RETURN_IF_ERROR(Apply(relocation.getType(false), *start + relocation.r_offset,
                                      values[index], relocation.r_addend));
      } else if (undefined_.size() < kMaxListedSymbols) {
        undefined_.insert(values[index].name.take_front(1000).str());
      }
    }
    return absl::OkStatus();
  }

  uint64_t GotEntry(const Value& value) {
    const auto [entry, added] = got_entries_.try_emplace(&value, got_.offset + got_.bytes.size());
    if (added) {
      got_.bytes.resize(got_.bytes.size() + 8);
      llvm::support::endian::write64le(&got_.bytes[entry->second - got_.offset], value.number);
      if (value.kind == Value::Kind::kImageOffset) {
        code_.fixups.push_back({entry->second, value.number});
      }
    }
    return entry->second;
  }

  absl::Status Apply(uint32_t type, uint64_t place, const Value& symbol, uint64_t addend) {
    if (type == elf::R_AMDGPU_NONE) return absl::OkStatus();
    const auto* rule = std::ranges::find(kRelocationRules, type, &RelocationRule::type);
    if (rule == std::end(kRelocationRules)) return Damaged("unknown relocation type ", type);
    const size_t width = rule->form == Form::kBranch ? 2 : rule->part == Part::kWhole ? 8 : 4;
    const std::span<const uint8_t> bytes = code_.Bytes(place, width);
    if (bytes.empty()) return Damaged("a relocation lies outside every section");

    const bool in_image = symbol.kind == Value::Kind::kImageOffset;
    uint64_t value = symbol.number + addend;
    if (rule->form == Form::kBase || (rule->form == Form::kAbsolute && in_image)) {
      code_.fixups.push_back({place, rule->form == Form::kBase ? addend : value, rule->part});
      return absl::OkStatus();
    }
    if (rule->form == Form::kGot) {
      value = GotEntry(symbol) + addend - place;
    } else if (rule->form != Form::kAbsolute) {
      if (!in_image) {
        return absl::InvalidArgumentError(absl::StrCat(
            "a PC-relative relocation names ", symbol.name.str(), ", which has no address"));
      }
      value -= place;
    }
    if (rule->form == Form::kBranch) {
      const int64_t words = (static_cast<int64_t>(value) >> 2) - 1;
      if (!llvm::isInt<16>(words)) return Damaged("a branch cannot reach ", symbol.name.str());
      value = words;
    }
    if (rule->part == Part::kHigh) value >>= 32;
    std::memcpy(const_cast<uint8_t*>(bytes.data()), &value, width);
    return absl::OkStatus();
  }

  const File& file_;
  llvm::ArrayRef<Header> headers_;
  CodeObject& code_;
  uint64_t name_budget_;
  LinkResult result_;
  std::vector<std::optional<uint64_t>> offsets_;  // By section index.
  std::map<size_t, std::vector<Value>> tables_;   // By section index.
  llvm::StringMap<uint64_t> provided_;            // The symbols that a linker defines.
  std::vector<LdsSymbol> lds_symbols_;
  Section got_;
  std::map<const Value*, uint64_t> got_entries_;
  std::set<std::string> undefined_;
};

}  // namespace

absl::StatusOr<LinkResult> Link(std::span<const uint8_t> elf, CodeObject& code) {
  WAVEJIT_ASSIGN_OR_RETURN(
      const File file,
      Checked(File::create(llvm::toStringRef(llvm::ArrayRef(elf.data(), elf.size())))));
  WAVEJIT_ASSIGN_OR_RETURN(const auto headers, Checked(file.sections()));
  if (headers.empty()) return Damaged("it has no section headers");
  return Linker(file, headers, code).Run();
}

}  // namespace wavejit
