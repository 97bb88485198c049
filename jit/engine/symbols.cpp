#include "jit/engine/symbols.h"

#include <unistd.h>

#include <cstdlib>
#include <string_view>

#include "llvm/ExecutionEngine/JITEventListener.h"
#include "llvm/Object/SymbolSize.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

namespace wavejit::jit {
namespace {

// Appends to the file in which perf looks up anonymous code (perf's jit-interface.txt).
class PerfMap : public llvm::JITEventListener {
 public:
  void notifyObjectLoaded(ObjectKey /*key*/, const llvm::object::ObjectFile& object,
                          const llvm::RuntimeDyld::LoadedObjectInfo& loaded) override {
    std::error_code error;
    llvm::raw_fd_ostream map("/tmp/perf-" + std::to_string(getpid()) + ".map", error,
                             llvm::sys::fs::OF_Append);
    if (error) return;
    const auto placed = loaded.getObjectForDebug(object);
    for (const auto& [symbol, size] : llvm::object::computeSymbolSizes(*placed.getBinary())) {
      if (llvm::cantFail(symbol.getType()) != llvm::object::SymbolRef::ST_Function) continue;
      map << llvm::format("%lx %lx ", llvm::cantFail(symbol.getAddress()), size)
          << llvm::cantFail(symbol.getName()) << "\n";
    }
    map.close();
    map.clear_error();  // LLVM would end the process for a full disk.
    map.flush();
    map.clear_error();  // A full disk only loses the names.
  }
};

}  // namespace

std::vector<llvm::JITEventListener*> SymbolListeners() {
  std::vector listeners = {llvm::JITEventListener::createGDBRegistrationListener()};
  const char* perf = std::getenv("WAVEJIT_PERF");  // NOLINT(concurrency-mt-unsafe)
  if (perf != nullptr && std::string_view(perf) == "1") {
    static PerfMap& map = *new PerfMap;
    listeners.push_back(&map);
  }
  return listeners;
}

}  // namespace wavejit::jit
