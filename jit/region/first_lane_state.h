#pragma once

#include <map>

#include "jit/region/region_state.h"

namespace wavejit::jit {

// The registers that some nodes name, as stack variables, while no lane but the first is active.
// Every value is a scalar.
class FirstLaneState final : public WaveState {
 public:
  // Code must be in the function's entry block.
  FirstLaneState(Builder& builder, RegionState& region, llvm::ArrayRef<RegionGraph::Node> nodes);

  // Each variable holds a u32.
  llvm::Value* NewVariable();
  Value Read(llvm::Value* place);
  void Write(llvm::Value* place, const Value& value);

  // These two move the registers from and to the Wave.
  void LoadAll();
  void StoreLive(const Live& live);
  // Must start each block, since EXEC is read as it was last written.
  void SetActive(bool active);
  void set_site(uint32_t site) { site_ = site; }

  Value ReadScalar(const Value& number, unsigned dword) override;
  void WriteScalar(const Value& number, unsigned dword, const Value& value) override;
  Value ReadVector(const Value& number, unsigned dword) override;
  void WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes) override;
  Value LaneBit(const Value& mask) override { return builder_.Resize(mask, pcode::kBool); }
  Value Lane() override { return Value::U32(0); }
  Value Locate(const Value& pc) override { return region_.Locate(pc); }
  Value SiteNumber(const Value& /*pc*/) override { return Value::U32(site_); }
  llvm::BasicBlock* place_for_sites() override { return entry_; }

 private:
  struct Register {
    llvm::Value* variable = nullptr;
    bool changes = false;
  };
  using File = std::map<unsigned, Register>;

  void Declare(File& file, const Effects::Registers& reads, const Effects::Registers& writes);

  llvm::IRBuilder<>& ir_;
  RegionState& region_;
  llvm::BasicBlock* entry_;
  File scalars_;
  File vectors_;
  std::vector<Value> exec_;  // Its dwords.
  uint32_t site_ = 0;
};

}  // namespace wavejit::jit
