#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "jit/engine/translator.h"
#include "runtime/check/heap.h"
#include "runtime/check/listener.h"
#include "runtime/check/report.h"

namespace wavejit::check {

// How a launch's owner would put things for a person.
struct Wording {
  std::string kernel;
  std::function<std::string(uint64_t address)> place;  // As in "at offset 4 of argument 1".
  std::function<std::string(uint64_t pc)> source;      // Empty if it is not known.
  std::function<std::string(uint64_t pc)> folder;      // Where its relative paths start.
  bool allows_copies = false;  // Whether the kernel may be the runtime's, copying unwritten memory.
  const Heap* heap = nullptr;
};

// Collects findings of one launch. Only the first at each place is put into words.
class Findings {
 public:
  struct Party {
    const char* role;
    uint64_t pc;
    GroupId group;
    unsigned wave;
    std::optional<unsigned> lane;
  };

  // `listener` may be null.
  Findings(const Wording& wording, const Translator& translator, uint64_t entry, Listener* listener)
      : wording_(wording), translator_(translator), entry_(entry), listener_(listener) {}

  // An empty one for the same launch, which another thread may use.
  Findings Fork() const {
    Findings fork(wording_, translator_, entry_, listener_);
    fork.wording_mutex_ = wording_mutex_;
    return fork;
  }

  // Gives the finding that this one is counted in, until the next call.
  Finding& Note(const char* check, const char* cause, std::initializer_list<Party> parties,
                const std::function<std::string()>& location);
  Occurrence Describe(const Party& party) const;
  int64_t OffsetOf(uint64_t pc) const { return static_cast<int64_t>(pc - entry_); }
  std::string Locate(bool is_lds, uint64_t address) const;

  std::vector<Finding>& all() { return findings_; }

 private:
  const Wording& wording_;
  const Translator& translator_;
  const uint64_t entry_;
  Listener* const listener_;
  std::shared_ptr<std::mutex> wording_mutex_ = std::make_shared<std::mutex>();
  std::vector<Finding> findings_;
  absl::flat_hash_map<std::tuple<const void*, uint64_t, uint64_t>, size_t> by_parties_;
};

}  // namespace wavejit::check
