#include <array>
#include <future>
#include <iostream>
#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "llvm/ADT/STLExtras.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/compare/difference.h"
#include "tools/wavejit/json.h"
#include "tools/wavejit/launch_file.h"
#include "tools/wavejit/launch_flags.h"
#include "tools/wavejit/parameters.h"

namespace wavejit::cli {
namespace {

constexpr int kCompareSchema = 1;

constexpr const char* kCompareNotes = R"(
Every buffer is compared, and none is saved, so out:TYPE:COUNT needs no path.

An option about the code or the grid may be given twice: for A, and then for B.

Examples:
  wavejit compare old.hsaco new.hsaco --groups 4 --block 256 --arg in:x.npy --arg out:f32:1024
  wavejit compare gemm.cl gemm.cl --target gfx1100 --target gfx942 --tolerance 1e-5 ...
  wavejit compare gemm.cl gemm.cl --clang-a=-DTILE=8 --clang-b=-DTILE=16 --block 8,8 --block 16,16 ...

Exit status: 0 they agree, 1 a kernel faulted, 2 bad usage or input, or the kernels' arguments do not
match, 3 they differ.)";

// Each is a unit or a field of the profile, but the first.
constexpr auto kMeasures = std::to_array<std::pair<const char*, const char*>>({
    {"count", "wave instructions"},
    {"scalar ALU", "  scalar ALU"},
    {"vector ALU", "  vector ALU"},
    {"matrix", "  matrix"},
    {"scalar memory", "  scalar memory"},
    {"vector memory", "  vector memory"},
    {"LDS", "  LDS"},
    {"active_lanes", "active lanes"},
    {"bytes_read", "global bytes read"},
    {"bytes_written", "global bytes written"},
    {"cache_lines", "64-byte lines reached"},
    {"lds_bytes", "LDS bytes"},
    {"bank_conflicts", "LDS bank conflicts"},
    {"scratch_bytes", "scratch bytes"},
});

struct Side {
  std::vector<Option> Declare() { return code.Around(launch.Before({})); }
  absl::Status Run(const LoadedKernel& loaded);

  const char* letter;
  CodeFlags code;
  LaunchFlags launch;
  std::string printed;
  std::map<std::string, int64_t> measures;
};

absl::Status Side::Run(const LoadedKernel& loaded) {
  const Checker checker({.profiles = true});
  launch.options.checker = &checker;
  launch.options.private_memory = true;
  launch.options.print = [this](const char* text) { printed += text; };
  WAVEJIT_RETURN_IF_ERROR(loaded.WithArguments(
      [&](const auto& arguments) { loaded.kernel.Launch(launch.options, arguments); }));
  const llvm::json::Value report = llvm::cantFail(llvm::json::parse(checker.report()->json));
  for (const llvm::json::Value& each : *report.getAsObject()->getArray("profile")) {
    const llvm::json::Object& row = *each.getAsObject();
    for (const auto& [key, label] : kMeasures)
      measures[key] += row.getInteger(row.getString("unit") == key ? "count" : key).value_or(0);
  }
  return absl::OkStatus();
}

bool AreAlike(const wavejit_parameter_info* a, const wavejit_parameter_info* b) {
  return a->kind == b->kind && a->size == b->size &&
         (CheckType(*a, b->element).ok() || CheckType(*b, a->element).ok());
}

// Hand-written code may declare none.
absl::Status CheckParameters(const wavejit_kernel_info& a, const wavejit_kernel_info& b) {
  if (a.parameter_count == 0 || b.parameter_count == 0 ||
      std::ranges::equal(std::span(a.parameters, a.parameter_count),
                         std::span(b.parameters, b.parameter_count), AreAlike)) {
    return absl::OkStatus();
  }
  return BadInput("the kernels' arguments do not match\n  A takes:", DescribeParameters(a),
                  "\n  B takes:", DescribeParameters(b));
}

// NumPy has no bf16, and a raw file has no type, so the kernel may know better.
const ElementType& ElementTypeOf(const Argument& argument,
                                 const wavejit_parameter_info* parameter) {
  if (argument.stated_type() != nullptr) return *argument.stated_type();
  const ElementType* in_file = FindNumpyType(NumpyName(argument.array()->format.dtype));
  const ElementType* declared = parameter == nullptr ? nullptr : FindNumpyType(parameter->element);
  const bool is_bits =
      in_file == nullptr || (in_file->kind == ElementType::Kind::kUnsigned && in_file->size <= 2);
  if (is_bits && declared != nullptr &&
      argument.array()->buffer.memory().size % declared->size == 0)
    return *declared;
  return in_file != nullptr ? *in_file : *FindElementType("u8");
}

// As in " [1, 2]", for an array of these elements that has several dimensions.
std::string IndexIn(const std::vector<uint64_t>& shape, uint64_t element, uint64_t elements) {
  std::vector<uint64_t> index;
  for (const uint64_t size : llvm::reverse(shape)) {
    index.insert(index.begin(), element % size);
    element /= size;
    elements /= size;
  }
  return index.size() > 1 && elements == 1 ? " [" + absl::StrJoin(index, ", ") + "]" : "";
}

Store StoreTolerance(std::optional<double>& tolerance) {
  return [&tolerance](const std::string& text) {
    const bool is_sound = absl::SimpleAtod(text, &tolerance.emplace()) && *tolerance >= 0;
    return is_sound ? absl::OkStatus() : BadInput("'", text, "' is not a number of 0 or more");
  };
}

// One value is for both sides, and a second is for B.
Option ForBoth(Option a, const Option& b) {
  const bool may_differ = a.occurs == Occurs::kAtMostOnce && !a.value.empty();
  a.store = [for_a = a.store, for_b = b.store, may_differ,
             given = std::make_shared<int>()](const std::string& text) {
    if (may_differ && ++*given > 2)
      return BadInput("it takes one value, or one for A and one for B");
    if (*given < 2) WAVEJIT_RETURN_IF_ERROR(for_a(text));
    return for_b(text);
  };
  if (may_differ) a.occurs = Occurs::kAnyNumber;
  return a;
}

class CompareCommand : public Command {
 public:
  Usage Declare() override {
    std::vector<Option> options = {{"A", "PATH", "A code object or source, as for run",
                                    StoreText(a_.code.path), Occurs::kOnce},
                                   {"B", "PATH", "Another, or the same with other options",
                                    StoreText(b_.code.path), Occurs::kOnce}};
    const std::vector<Option> of_a = a_.Declare();
    const std::vector<Option> of_b = b_.Declare();
    for (size_t i = 1; i < of_a.size(); ++i)
      options.push_back(ForBoth(of_a[i], of_b[i]));  // After FILE.
    options.insert(
        options.end(),
        {{"--clang-a", "OPTION", "Pass an option on for A alone",
          StoreEach(a_.code.options.clang_options), Occurs::kAnyNumber},
         {"--clang-b", "OPTION", "Likewise for B", StoreEach(b_.code.options.clang_options),
          Occurs::kAnyNumber},
         {"--tolerance", "X", "Let elements differ by X. Default: they have the same bits",
          StoreTolerance(tolerance_.absolute)},
         {"--relative-tolerance", "X", "And by X times the larger magnitude",
          StoreTolerance(tolerance_.relative)},
         {"--json", "PATH", "Write the result; - is standard output", StoreText(json_path_)}});
    return {"compare", "Run two kernels on the same arguments, and compare their results and costs",
            options, absl::StrCat("SPEC is one of:\n", ArgumentForms(), kCompareNotes)};
  }

  absl::Status Execute() override {
    if (IsLaunchPath(a_.code.path) || IsLaunchPath(b_.code.path))
      return BadInput("compare takes code objects or sources, and no .launch file");
    WAVEJIT_RETURN_IF_ERROR(a_.launch.RequireGrid("compare"));
    if (!json_path_.empty()) WAVEJIT_RETURN_IF_ERROR(Within("--json", outputs_.Plan(json_path_)));
    LoadedKernel a(a_.code);
    LoadedKernel b(b_.code);
    WAVEJIT_RETURN_IF_ERROR(Within("A", a.CheckLaunchable()));
    WAVEJIT_RETURN_IF_ERROR(Within("B", b.CheckLaunchable()));
    WAVEJIT_RETURN_IF_ERROR(CheckParameters(a.kernel.info(), b.kernel.info()));
    const std::vector<std::string>& specs = a_.launch.specs;
    WAVEJIT_RETURN_IF_ERROR(Within("A", a.AddArguments(specs, [&](size_t i) {
      const bool lacks_path =
          specs[i].starts_with("out:") && std::ranges::count(specs[i], ':') == 2;
      return Argument::Load(a.device, specs[i] + (lacks_path ? ":" : ""));
    })));
    WAVEJIT_RETURN_IF_ERROR(Within(
        "B", b.AddArguments(specs, [&](size_t i) { return a.arguments[i].CopyTo(b.device); })));

    // A profile takes one thread, so the two can run at once.
    std::future<absl::Status> second = std::async(std::launch::async, [&] { return b_.Run(b); });
    WAVEJIT_RETURN_IF_ERROR(Await(a_, [&] { return a_.Run(a); }));
    WAVEJIT_RETURN_IF_ERROR(Await(b_, [&] { return second.get(); }));
    return Conclude(a, b);
  }

 private:
  std::ostream& text() const { return outputs_.uses_standard_output() ? std::cerr : std::cout; }

  absl::Status Await(const Side& side, const std::function<absl::Status()>& run) const {
    try {
      const absl::Status status = run();
      text() << side.printed;
      return Within(side.letter, status);
    } catch (const Error&) {
      text() << side.printed;
      std::cerr << "wavejit: " << side.letter << " failed, from " << side.code.path << '\n';
      throw;
    }
  }

  llvm::json::Object DescribeSide(const Side& side, const LoadedKernel& loaded) const {
    text() << side.letter << ": " << loaded.name() << " of " << side.code.path << " on "
           << loaded.code.info().target << '\n';
    llvm::json::Object measures;
    for (const auto& [key, value] : side.measures) measures[key] = value;
    return llvm::json::Object{{"path", AsUtf8(side.code.path)},
                              {"kernel", AsUtf8(loaded.kernel.info().name)},
                              {"target", loaded.code.info().target},
                              {"measures", std::move(measures)}};
  }

  void PrintMeasures() {
    text() << absl::StrFormat("\n%-24s%16s%16s%8s\n", "", "A", "B", "B/A");
    for (const auto& [key, label] : kMeasures) {
      const int64_t a = a_.measures[key];
      const int64_t b = b_.measures[key];
      if (a == 0 && b == 0) continue;
      text() << absl::StrFormat("%-24s%16d%16d%8s\n", label, a, b,
                                a == 0 ? "-" : absl::StrFormat("%.2f", 1.0 * b / a));
    }
    text() << '\n';
  }

  // Gives the buffer's entry for the JSON, if it differs.
  std::optional<llvm::json::Object> CompareBuffer(size_t index, const LoadedKernel& a,
                                                  const LoadedKernel& b) const {
    const wavejit_kernel_info& kernel =
        (a.kernel.info().parameter_count != 0 ? a : b).kernel.info();
    const wavejit_parameter_info* parameter =
        index < kernel.parameter_count ? kernel.parameters[index] : nullptr;
    const ElementType& type = ElementTypeOf(a.arguments[index], parameter);
    const DeviceArray& array = *a.arguments[index].array();
    const uint64_t elements = array.buffer.memory().size / type.size;
    const Difference found =
        CompareElements(type, Elements(array.buffer.memory()),
                        Elements(b.arguments[index].array()->buffer.memory()), tolerance_);
    const std::string name = parameter == nullptr || *parameter->name == '\0'
                                 ? ""
                                 : absl::StrCat(" '", parameter->name, "'");
    text() << "argument " << index << name << ": ";
    const std::string largest =
        found.largest == 0 ? "" : absl::StrFormat("; the largest difference is %g", found.largest);
    if (found.count == 0) {
      text() << "all " << elements << " elements agree" << largest << '\n';
      return std::nullopt;
    }
    text() << absl::StrFormat(
        "element %d%s differs: A has %s, and B has %s\n  %d of %d %s elements differ%s\n",
        found.first, IndexIn(array.format.shape, found.first, elements), found.a, found.b,
        found.count, elements, type.name, largest);
    return llvm::json::Object{{"argument", index}, {"type", type.name}, {"element", found.first},
                              {"a", found.a},      {"b", found.b},      {"count", found.count}};
  }

  absl::Status Conclude(const LoadedKernel& a, const LoadedKernel& b) {
    llvm::json::Array sides{DescribeSide(a_, a), DescribeSide(b_, b)};
    PrintMeasures();
    llvm::json::Array differences;
    for (size_t i = 0; i < a.arguments.size(); ++i) {
      if (a.arguments[i].array() == nullptr) continue;
      if (auto difference = CompareBuffer(i, a, b)) differences.push_back(*std::move(difference));
    }
    const bool agree = differences.empty();
    const std::string document = JsonDocument(kCompareSchema, [&](llvm::json::OStream& json) {
      json.attribute("kernels", std::move(sides));
      json.attribute("differences", std::move(differences));
    });
    if (!json_path_.empty()) WAVEJIT_RETURN_IF_ERROR(OutputFiles::Write({{json_path_, document}}));
    return agree ? absl::OkStatus() : Finding("the results differ");
  }

  Side a_ = {"A"};
  Side b_ = {"B"};
  Tolerance tolerance_;
  std::string json_path_;
  OutputFiles outputs_;
};

}  // namespace

std::unique_ptr<Command> NewCompareCommand() { return std::make_unique<CompareCommand>(); }

}  // namespace wavejit::cli
