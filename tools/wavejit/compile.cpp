#include "tools/wavejit/code_flags.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/compiler_plugin.h"
#include "tools/wavejit/output_files.h"

namespace wavejit::cli {
namespace {

constexpr const char* kCompileNotes = R"(Examples:
  wavejit compile saxpy.cl --target gfx1100 -o saxpy.hsaco
  wavejit compile kernels.ll --target gfx1201 --kernel softmax -S -o -

Exit status: 0 done, 2 bad input or a kernel outside the subset.)";

class CompileCommand : public Command {
 public:
  Usage Declare() override {
    std::vector<Option> own = {
        {"FILE", "PATH", "OpenCL C (.cl), or LLVM IR as text or bitcode", StoreText(request_.path),
         Occurs::kOnce},
        {"--target", "T", "An RDNA GPU, such as gfx1100 or gfx1201", StoreText(request_.target),
         Occurs::kOnce},
        {"--kernel", "NAME", "Only this kernel. Default: all", StoreText(request_.kernel)},
        {"-S", "", "Write assembly instead of a code object", StoreFlag(request_.wants_assembly)},
        {"-o,--output", "PATH", "Where to write; - is standard output", StoreText(output_),
         Occurs::kOnce}};
    return {"compile", "Compile OpenCL C or LLVM IR with instructions selected from the specs",
            WithClangFlags(std::move(own), request_.clang_options), kCompileNotes};
  }

  absl::Status Execute() override {
    std::error_code missing;
    if (std::filesystem::equivalent(request_.path, output_, missing)) {
      return BadInput("the output would replace ", request_.path);
    }
    WAVEJIT_RETURN_IF_ERROR(Within("-o", OutputFiles().Plan(output_)));
    WAVEJIT_ASSIGN_OR_RETURN(const compiler::Plugin* plugin, LoadCompiler());
    WAVEJIT_ASSIGN_OR_RETURN(std::string bytes, plugin->compile(request_));
    return OutputFiles::Write({{output_, std::move(bytes)}});
  }

 private:
  compiler::Request request_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> NewCompileCommand() { return std::make_unique<CompileCommand>(); }

}  // namespace wavejit::cli
