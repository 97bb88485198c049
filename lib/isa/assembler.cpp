#include "lib/isa/assembler.h"

#include <filesystem>
#include <memory>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "lib/isa/assembly_limits.h"
#include "lib/isa/assembly_text.h"
#include "lib/isa/disassembler.h"
#include "lib/isa/dual_sources.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/SourceMgr.h"

namespace wavejit {
namespace {

constexpr unsigned kMaxReportedErrors = 10;

thread_local bool assembling = false;

void OnFatalError(void* /*data*/, const char* reason, bool /*crashed*/) {
  if (assembling) throw McFailure(reason);
  llvm::errs() << "LLVM ERROR: " << reason << "\n";
}

// The text after the first use of a directive. MC must be configured before it parses anything.
llvm::StringRef DirectiveOperand(llvm::StringRef text, llvm::StringRef directive) {
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    if (line.consume_front(directive)) return line.ltrim();
  }
  return "";
}

// MC's features for a wave size and the settings of a target id such as "gfx90a:xnack-".
std::string McFeatures(llvm::StringRef target_id, bool wave64) {
  std::string features = wave64 ? "+wavefrontsize64" : "+wavefrontsize32";
  for (const llvm::StringRef setting : llvm::split(target_id.split(':').second, ':')) {
    for (const char* name : {"xnack", "sramecc"}) {
      if (!setting.starts_with(name)) continue;
      absl::StrAppend(&features, setting.ends_with("+") ? ",+" : ",-", name);
    }
  }
  return features;
}

// MC has two syntaxes for 16-bit operands, `v1.h` and op_sel, and each target defaults to one.
bool NamesRegisterHalves(llvm::StringRef text) {
  for (size_t dot = text.find('.', 1); dot != llvm::StringRef::npos;
       dot = text.find('.', dot + 1)) {
    const llvm::StringRef suffix = text.substr(dot + 1).take_while(llvm::isAlnum);
    if (suffix != "l" && suffix != "h") continue;
    const llvm::StringRef stem = text.take_front(dot).rtrim("0123456789");
    if (stem.ends_with("]") || (stem.ends_with("v") && stem.size() < dot)) return true;
  }
  return false;
}

struct Diagnostics {
  std::string text;
  unsigned errors = 0;

  void Add(const llvm::SMDiagnostic& diagnostic) {
    if (diagnostic.getKind() == llvm::SourceMgr::DK_Warning) return;
    if (diagnostic.getKind() == llvm::SourceMgr::DK_Error) ++errors;
    if (errors > kMaxReportedErrors) return;
    llvm::raw_string_ostream stream(text);
    diagnostic.print(nullptr, stream, /*ShowColors=*/false);
  }
};

absl::StatusOr<std::vector<uint8_t>> RunMc(const std::string& text, const std::string& file_name,
                                           const Target& target, const std::string& features,
                                           bool numbers_lines = false) {
  InitializeAmdgpuMc();
  Diagnostics diagnostics;
  llvm::SourceMgr sources(NewIncludedFiles());
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, file_name), llvm::SMLoc());
  sources.setIncludeDirs({llvm::sys::path::parent_path(file_name).str()});
  sources.setDiagHandler([](const llvm::SMDiagnostic& diagnostic,
                            void* sink) { static_cast<Diagnostics*>(sink)->Add(diagnostic); },
                         &diagnostics);

  const llvm::Triple triple("amdgcn-amd-amdhsa");
  std::string unused;
  llvm::Target amdgpu = *llvm::TargetRegistry::lookupTarget(triple, unused);
  UseBoundedStreamer(amdgpu);
  const llvm::MCTargetOptions options;
  const std::unique_ptr<llvm::MCRegisterInfo> registers(amdgpu.createMCRegInfo(triple));
  const std::unique_ptr<llvm::MCAsmInfo> info(amdgpu.createMCAsmInfo(*registers, triple, options));
  const std::unique_ptr<llvm::MCInstrInfo> instructions(amdgpu.createMCInstrInfo());
  const std::unique_ptr<llvm::MCSubtargetInfo> subtarget(
      amdgpu.createMCSubtargetInfo(triple, target.name, features));
  llvm::MCContext context(triple, info.get(), registers.get(), subtarget.get(), &sources, &options);
  context.setDiagnosticHandler(
      [&](const llvm::SMDiagnostic& diagnostic, auto&&...) { diagnostics.Add(diagnostic); });
  const std::unique_ptr<llvm::MCObjectFileInfo> file_info(
      amdgpu.createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(file_info.get());
  if (numbers_lines) {
    std::error_code ignored;
    context.setCompilationDir(std::filesystem::current_path(ignored).string());
    context.setDwarfVersion(5);
    context.setGenDwarfForAssembly(true);
    context.setGenDwarfRootFile(file_name, text);
  }

  std::vector<uint8_t> elf;
  BoundedOutput output(elf);
  std::unique_ptr<llvm::MCAsmBackend> backend(
      amdgpu.createMCAsmBackend(*subtarget, *registers, options));
  std::unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(output);
  const std::unique_ptr<llvm::MCStreamer> streamer(amdgpu.createMCObjectStreamer(
      triple, context, std::move(backend), std::move(writer),
      std::unique_ptr<llvm::MCCodeEmitter>(amdgpu.createMCCodeEmitter(*instructions, context)),
      *subtarget));
  streamer->setUseAssemblerInfoForParsing(true);
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, *streamer, *info));
  const std::unique_ptr<llvm::MCTargetAsmParser> target_parser(
      amdgpu.createMCAsmParser(*subtarget, *parser, *instructions, options));
  parser->setTargetParser(*target_parser);
  ExpansionGuard expansions(*parser);
  static std::once_flag once;
  std::call_once(once, [] { llvm::install_fatal_error_handler(OnFatalError); });
  try {
    const llvm::SaveAndRestore guard(assembling, true);
    CheckLines(text);
    if (!parser->Run(/*NoInitialTextSection=*/false) && diagnostics.errors == 0) return elf;
  } catch (const McFailure& failure) {
    absl::StrAppend(&diagnostics.text, file_name, ": error: ", failure.what());
  }
  return absl::InvalidArgumentError(llvm::StringRef(diagnostics.text).rtrim().str());
}

}  // namespace

absl::StatusOr<std::vector<uint8_t>> Assemble(std::string_view text,
                                              const AssemblerOptions& options) {
  const std::string source = PlainText(text);
  const llvm::StringRef declared =
      DirectiveOperand(source, ".amdgcn_target").split("--").second.split('"').first;
  const std::string target_id = declared.empty() ? options.target : declared.str();
  if (target_id.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        options.file_name, ": no target was given, and there is no .amdgcn_target directive"));
  }
  const absl::StatusOr<const Target*> found = FindTarget(target_id);
  if (!found.ok() && !declared.empty() && !options.target.empty()) {
    return absl::InvalidArgumentError(absl::StrCat("the code is for ", target_id, ", not for ",
                                                   options.target, ": ", found.status().message()));
  }
  WAVEJIT_ASSIGN_OR_RETURN(const Target* target, found);

  bool wave64 = options.wave64;
  if (unsigned wave32 = 0;
      !DirectiveOperand(source, ".amdhsa_wavefront_size32").consumeInteger(0, wave32)) {
    wave64 = wave32 == 0;
  }
  if (wave64) WAVEJIT_RETURN_IF_ERROR(target->CheckWaveSize(64));
  std::string features = McFeatures(target_id, wave64 || target->wave_size == 64);
  if (target->features.true16 && NamesRegisterHalves(source)) features += ",+real-true16";
  return RunMc(target->features.shared_dual_sources ? SeparateDualSources(source) : source,
               options.file_name, *target, features,
               options.numbers_lines && DirectiveOperand(source, ".file").empty());
}

absl::StatusOr<std::vector<uint8_t>> AssembleSnippet(std::string_view text, const Target& target,
                                                     unsigned wave_size) {
  WAVEJIT_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes,
                           Assemble(text, {.target = target.name, .wave64 = wave_size == 64}));
  const auto elf = llvm::cantFail(llvm::object::ELF64LEFile::create(llvm::toStringRef(bytes)));
  std::vector<uint8_t> code;
  for (const auto& section : llvm::cantFail(elf.sections())) {
    if (section.sh_type == llvm::ELF::SHT_RELA) {
      return absl::InvalidArgumentError("the snippet refers to a symbol that it does not define");
    }
    if (llvm::cantFail(elf.getSectionName(section)) == ".text") {
      code = llvm::cantFail(elf.getSectionContents(section)).vec();
    }
  }
  return code;
}

}  // namespace wavejit
