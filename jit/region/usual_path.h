#pragma once

#include <optional>

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace wavejit::jit {

// A function with this attribute stands for what is noted about a run of trips. Its arguments are
// as in the first of them, but for the last, which is their number.
inline constexpr const char* kNotesTrips = "notes-trips";

// The way round a scalar loop that takes no unlikely branch and has no effect but such notes.
class UsualPath {
 public:
  struct Step {
    llvm::BasicBlock* block;
    llvm::Value* condition;  // Null if the block has one successor.
    bool wanted;             // What that must be, for a trip to keep to the path.
  };
  using Values = llvm::SmallVector<llvm::Value*>;  // One for each of the loop's variables.

  // Nothing unless there is just one.
  static std::optional<UsualPath> Find(llvm::Loop& loop);

  llvm::Loop& loop() const { return *loop_; }
  llvm::BasicBlock* head() const { return steps_.front().block; }
  llvm::ArrayRef<Step> steps() const { return steps_; }
  // Whether a trip's data may well take it round the loop another way.
  bool has_forks() const { return has_forks_; }

  // What the phi takes along the path. For a loop variable, that is its next value.
  llvm::Value* Incoming(const llvm::PHINode& phi) const;
  // Null unless the variable counts along the path.
  llvm::Value* StepOf(const llvm::PHINode& variable) const;

  // Notes `count` trips, and gives the variables after them. `other` gives those that do not count.
  Values Pass(llvm::IRBuilder<>& ir, llvm::Value* count,
              llvm::function_ref<llvm::Value*(llvm::PHINode&)> other) const;
  // Makes the head go to `leap`. Its trip then follows the builder's block, and starts from
  // `after`. The path is of no use afterwards.
  void Insert(llvm::IRBuilder<>& ir, llvm::BasicBlock* leap, const Values& after) const;

 private:
  explicit UsualPath(llvm::Loop& loop) : loop_(&loop) {}

  llvm::Loop* loop_;
  llvm::SmallVector<Step> steps_;
  llvm::SmallVector<std::pair<llvm::Use*, unsigned>> uses_;  // Of the variable in that place.
  bool has_forks_ = false;
};

}  // namespace wavejit::jit
