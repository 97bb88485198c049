#include "jit/engine/linker.h"

#include <algorithm>

#include "jit/engine/symbols.h"
#include "llvm/ExecutionEngine/Orc/Core.h"
#include "llvm/ExecutionEngine/Orc/ObjectFileInterface.h"
#include "llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"
#include "llvm/ExecutionEngine/RTDyldMemoryManager.h"
#include "llvm/Support/Memory.h"

namespace wavejit::jit {
namespace {

// Packs objects end to end. A page for each would put every hot function in the same few sets of
// the instruction cache.
class Arena {
 public:
  // An object's sections must be near each other, so room is made for all of them at once.
  void Reserve(size_t bytes) {
    if (bytes <= static_cast<size_t>(end_ - next_)) return;
    using llvm::sys::Memory;
    std::error_code error;
    const llvm::sys::MemoryBlock block = Memory::allocateMappedMemory(
        std::max(bytes, kBlockBytes), nullptr, Memory::MF_RWE_MASK, error);
    if (error) throw std::bad_alloc();
    blocks_.emplace_back(block);
    next_ = static_cast<uint8_t*>(block.base());
    end_ = next_ + block.allocatedSize();
  }

  uint8_t* Take(size_t bytes, unsigned alignment) {
    Reserve(bytes + alignment);
    uint8_t* start = next_ + llvm::offsetToAlignedAddr(next_, llvm::Align(std::max(alignment, 1U)));
    next_ = start + bytes;
    return start;
  }

 private:
  static constexpr size_t kBlockBytes = size_t{1} << 20;

  std::vector<llvm::sys::OwningMemoryBlock> blocks_;
  uint8_t* next_ = nullptr;
  uint8_t* end_ = nullptr;
};

class ArenaMemory : public llvm::RTDyldMemoryManager {
 public:
  explicit ArenaMemory(Arena& arena) : arena_(arena) {}

  uint8_t* allocateCodeSection(uintptr_t size, unsigned alignment, unsigned /*id*/,
                               llvm::StringRef /*name*/) override {
    return arena_.Take(size, alignment);
  }
  uint8_t* allocateDataSection(uintptr_t size, unsigned alignment, unsigned /*id*/,
                               llvm::StringRef /*name*/, bool /*read_only*/) override {
    return arena_.Take(size, alignment);
  }
  bool finalizeMemory(std::string* /*error*/) override { return false; }

 private:
  Arena& arena_;
};

}  // namespace

struct Linker::Orc {
  Arena arena;
  llvm::orc::ExecutionSession session{
      llvm::cantFail(llvm::orc::SelfExecutorProcessControl::Create())};
  llvm::orc::RTDyldObjectLinkingLayer layer{
      session, [this](const llvm::MemoryBuffer&) { return std::make_unique<ArenaMemory>(arena); }};
  unsigned libraries = 0;
  std::string error;
};

Linker::Linker() : orc_(std::make_unique<Orc>()) {
  for (llvm::JITEventListener* listener : SymbolListeners()) {
    orc_->layer.registerJITEventListener(*listener);
  }
  orc_->session.setErrorReporter(
      [orc = orc_.get()](llvm::Error error) { orc->error = llvm::toString(std::move(error)); });
}

Linker::~Linker() { llvm::consumeError(orc_->session.endSession()); }

absl::StatusOr<SlotFunction> Linker::Load(std::string_view object) {
  const auto failure = [&](llvm::Error error) {
    return absl::InternalError("cannot load native code: " + llvm::toString(std::move(error)) +
                               " " + orc_->error);
  };
  constexpr size_t kPaddingBytes = 4096;
  orc_->arena.Reserve(2 * object.size() + kPaddingBytes);
  std::unique_ptr<llvm::MemoryBuffer> buffer = llvm::MemoryBuffer::getMemBufferCopy(object);
  auto interface = llvm::orc::getObjectFileInterface(orc_->session, *buffer);
  if (!interface) return failure(interface.takeError());
  const llvm::orc::SymbolStringPtr name = interface->SymbolFlags.begin()->first;
  // With a library for each, names need not be unique.
  llvm::orc::JITDylib& library =
      orc_->session.createBareJITDylib(std::to_string(orc_->libraries++));
  if (llvm::Error error = orc_->layer.add(library, std::move(buffer), std::move(*interface))) {
    return failure(std::move(error));
  }
  auto symbol = orc_->session.lookup({&library}, name);
  if (!symbol) return failure(symbol.takeError());
  return symbol->getAddress().toPtr<SlotFunction>();
}

}  // namespace wavejit::jit
