#include "lib/loader/parameter_types.h"

#include <bit>
#include <map>

#include "lib/loader/source_lines.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

namespace wavejit {
namespace {

// As OpenCL, C++ and LLVM spell them.
llvm::StringRef NumpyName(llvm::StringRef type) {
  static const std::map<llvm::StringRef, llvm::StringRef> names = [] {
    std::map<llvm::StringRef, llvm::StringRef> all;
    for (const llvm::StringRef row :
         {"int8,char,signed char,int8_t,i8", "uint8,uchar,unsigned char,bool,uint8_t,u8",
          "int16,short,int16_t,i16", "uint16,ushort,unsigned short,uint16_t,u16",
          "int32,int,int32_t,i32", "uint32,uint,unsigned int,uint32_t,u32",
          "int64,long,long long,int64_t,i64",
          "uint64,ulong,unsigned long,unsigned long long,uint64_t,u64",
          "float16,half,_Float16,__half,__fp16,f16", "float32,float,f32", "float64,double,f64"}) {
      const auto [name, spellings] = row.split(',');
      for (const llvm::StringRef spelling : llvm::split(spellings, ',')) all[spelling] = name;
    }
    return all;
  }();
  const auto found = names.find(type);
  return found == names.end() ? "" : found->second;
}

unsigned BitsOf(llvm::StringRef numpy_name) {
  unsigned bits = 8;  // A bool's.
  numpy_name.drop_until(llvm::isDigit).consumeInteger(10, bits);
  return bits;
}

std::string WithoutQualifiers(llvm::StringRef type) {
  llvm::SmallVector<llvm::StringRef> words;
  const std::string spaced = llvm::join(llvm::split(type, '*'), " * ");
  llvm::SplitString(spaced, words, " ");
  llvm::erase_if(words, [](llvm::StringRef word) {
    return llvm::is_contained({"const", "volatile", "restrict", "__restrict"}, word);
  });
  return llvm::join(words, " ");
}

// A struct, a typedef, or a type that the argument cannot be, changes nothing.
void TakeType(KernelArgument& argument, llvm::StringRef spelt) {
  if (!argument.element.empty() || spelt.empty()) return;
  if (argument.type_name.empty()) argument.type_name = spelt.str();
  const std::string plain = WithoutQualifiers(spelt);
  llvm::StringRef type = plain;
  if (type.consume_back(" *") != (argument.kind != ArgumentKind::kValue)) return;
  unsigned lanes = 1;
  if (NumpyName(type).empty()) {
    static const llvm::Regex vector("^(HIP_vector_type<)?([a-zA-Z_ ]+)(, )?(2|3|4|8|16)([uU]?>)?$");
    llvm::SmallVector<llvm::StringRef> parts;
    if (!vector.match(type, &parts)) return;
    type = parts[2];
    parts[4].getAsInteger(10, lanes);
  }
  const llvm::StringRef element = NumpyName(type);
  // OpenCL gives a vector of three the room of four, and HIP does not.
  const unsigned room = 8 * argument.size / BitsOf(element);
  if (argument.kind == ArgumentKind::kValue && room != lanes && room != std::bit_ceil(lanes))
    return;
  argument.element = element.str();
  argument.lanes = lanes;
}

std::vector<std::string> MangledTypes(const std::string& name) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(name.c_str()) || !demangler.isFunction()) return {};
  const std::unique_ptr<char, decltype(&free)> list(
      demangler.getFunctionParameters(nullptr, nullptr), free);
  std::vector<std::string> types(1);
  int depth = 0;
  for (const char each : llvm::StringRef(list.get()).drop_front().drop_back()) {
    depth += each == '<' || each == '(' ? 1 : each == '>' || each == ')' ? -1 : 0;
    if (each == ',' && depth == 0) {
      types.emplace_back();
    } else if (each != ' ' || !types.back().empty()) {
      types.back() += each;
    }
  }
  return types;
}

bool LacksTypes(const Kernel& kernel) {
  return llvm::any_of(kernel.arguments,
                      [](const KernelArgument& each) { return each.element.empty(); });
}

}  // namespace

void FindParameterTypes(CodeObject& code) {
  std::optional<SourceLines::Signatures> described;
  for (Kernel& kernel : code.kernels) {
    for (KernelArgument& argument : kernel.arguments)
      TakeType(argument, std::string(argument.type_name));
    const auto take = [&](const std::vector<std::string>& types) {
      // An empty struct is no argument, and then it is not known which is which.
      if (types.size() != kernel.arguments.size()) return;
      for (auto [argument, type] : llvm::zip(kernel.arguments, types)) TakeType(argument, type);
    };
    if (LacksTypes(kernel)) take(MangledTypes(kernel.name));
    if (!LacksTypes(kernel) || code.lines == nullptr) continue;
    if (!described) described = code.lines->FindSignatures();
    take((*described)[kernel.name]);
  }
}

bool Fits(std::string_view given, std::string_view element, bool is_array) {
  if (element.empty() || (is_array && (given == "uint8" || BitsOf(element) == 8))) return true;
  const bool wants_float = element.starts_with("float");
  if (given.starts_with("complex")) return wants_float && BitsOf(given) == 2 * BitsOf(element);
  if (BitsOf(given) != BitsOf(element)) return false;
  const bool is_float = given.find("float") != std::string_view::npos;
  // Kernels and arrays alike keep 16-bit floats in integers.
  if (BitsOf(element) <= 16 && is_float != wants_float) return true;
  return wants_float ? given == element : !is_float;
}

}  // namespace wavejit
