#include "jit/x86/homes.h"

#include "lib/machine/group_frame.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit::x86 {
namespace {

// Values pass from block to block in host registers, until so many vectors have been made.
constexpr unsigned kMaxVectorsInArea = 24;

unsigned CountSlots(const ir::Node& node) { return node.varies && node.width() == 64 ? 2 : 1; }

}  // namespace

class Homes::Allocator {
 public:
  Allocator(ir::Function& function, Homes& homes)
      : function_(function),
        homes_(homes),
        areas_(function.blocks.size()),
        live_in_(function.blocks.size()),
        runs_(function.nodes.size()),
        next_phis_(function.nodes.size()) {}

  void Run() {
    FindAreas();
    ChooseKinds();
    FindLiveIn();
    for (ir::Block* block : function_.blocks) Allocate(*block);
  }

 private:
  // Slots that phis have asked for are theirs alone, so that a loop finds them free each time.
  struct Pool {
    llvm::BitVector taken;
    llvm::BitVector reserved;
  };

  // An area is a set of blocks with one way in, and no loop.
  void FindAreas() {
    std::vector<unsigned> vectors;
    for (const ir::Block* block : function_.blocks) {
      const bool is_scope = block->index <= (function_.is_kernel ? ir::Function::kWaveBlock : 0);
      const bool is_entry = homes_.is_entry_[block->index] =
          is_scope || llvm::any_of(block->predecessors, [&](const ir::Block* before) {
            return before->piece != block->piece || before->terminator->op == ir::Op::kLoop ||
                   before->terminator->op == ir::Op::kSuspend;
          });
      unsigned area = is_entry ? 0 : areas_[block->predecessors[0]->index];
      const auto is_apart = [&](const ir::Block* before) { return areas_[before->index] != area; };
      if (is_entry || vectors[area] > kMaxVectorsInArea ||
          llvm::any_of(block->predecessors, is_apart)) {
        area = vectors.size();
        vectors.push_back(0);
      }
      areas_[block->index] = area;
      vectors[area] +=
          llvm::count_if(block->nodes, [](const ir::Node* node) { return node->varies; });
      for (const auto& [i, run] : llvm::enumerate(block->runs)) {
        for (const ir::Node* node : llvm::ArrayRef(block->nodes).slice(run.first, run.count))
          runs_[node->id] = i + 1;
      }
    }
  }

  // A successor's phis use their operands at the terminator.
  static void ForEachUseIn(
      ir::Block& block,
      llvm::function_ref<void(const ir::Node* value, const ir::Node* user)> visit) {
    const auto use = [&](const ir::Node* value, const ir::Node* user) {
      if (!value->IsFree() && user->op != ir::Op::kResult) visit(value, user);
    };
    for (ir::Node* node : block.nodes)
      ir::ForEachUse(*node, [&](const ir::Node* value) { use(value, node); });
    for (const ir::Node* value : block.terminator->operands) use(value, block.terminator);
    for (const ir::Block* next : block.successors) {
      const size_t place = llvm::find(next->predecessors, &block) - next->predecessors.begin();
      for (const ir::Node* phi : next->phis) use((*phi)[place], phi);
    }
  }

  void ChooseKinds() {
    std::vector<const ir::Node*> used_elsewhere;
    for (ir::Block* block : function_.blocks) {
      for (const ir::Node* phi : block->phis) homes_.homes_[phi->id].kind = Home::kFrame;
      ForEachUseIn(*block, [&](const ir::Node* value, const ir::Node* user) {
        const ir::Block& source = *value->block;
        const bool is_here = &source == block;
        const bool passes_loop = value->varies && (runs_[value->id] != 0 || runs_[user->id] != 0) &&
                                 (!is_here || runs_[value->id] != runs_[user->id]);
        Home::Kind kind = Home::kNone;
        if (user->op == ir::Op::kPhi) next_phis_[value->id] = user;
        if (areas_[source.index] != areas_[block->index] ||
            (user->op == ir::Op::kPhi && value->varies)) {
          kind = function_.is_kernel && source.index < ir::Function::kWaveBlock ? Home::kShared
                                                                                : Home::kFrame;
        } else if (passes_loop) {
          kind = Home::kStack;
        }
        if (!is_here) used_elsewhere.push_back(value);
        Home& home = homes_.homes_[value->id];
        home.kind = std::max(home.kind, kind);
      });
    }
    // Once a value has a home, any user may load it from there.
    for (const ir::Node* value : used_elsewhere) {
      Home::Kind& kind = homes_.homes_[value->id].kind;
      if (kind == Home::kStack) kind = Home::kFrame;
    }
  }

  // Walks back from each value's users to its own block.
  void FindLiveIn() {
    llvm::DenseMap<const ir::Node*, llvm::SmallVector<const ir::Block*, 2>> users;
    for (ir::Block* block : function_.blocks) {
      ForEachUseIn(*block, [&](const ir::Node* value, const ir::Node* /*user*/) {
        if (homes_.Of(*value).kind == Home::kFrame) users[value].push_back(block);
      });
    }
    for (auto& [value, pending] : users) {
      while (!pending.empty()) {
        const ir::Block* block = pending.pop_back_val();
        std::vector<const ir::Node*>& live = live_in_[block->index];
        if (block == value->block || (!live.empty() && live.back() == value)) continue;
        live.push_back(value);
        llvm::append_range(pending, block->predecessors);
      }
    }
  }

  Pool& PoolOf(const ir::Node& node) { return pools_[homes_.Of(node).kind][node.varies ? 1 : 0]; }

  void Mark(const ir::Node& node, bool taken) {
    if (homes_.Of(node).kind == Home::kNone || homes_.Of(node).kind == Home::kShared) return;
    for (unsigned half = 0; half < CountSlots(node); ++half)
      PoolOf(node).taken[homes_.Of(node).slots[half]] = taken;
  }

  uint32_t NewSlot(const ir::Node& node, bool reserved) {
    Pool& pool = PoolOf(node);
    pool.taken.push_back(false);
    pool.reserved.push_back(reserved);
    return homes_.counts_[homes_.Of(node).kind][node.varies ? 1 : 0]++;
  }

  // A phi's own slot, or else its register's. A value that a phi takes then needs no copy.
  std::optional<uint32_t> WantedSlot(const ir::Node& node, unsigned half) {
    const ir::Node* phi = node.op == ir::Op::kPhi ? &node : next_phis_[node.id];
    if (phi == nullptr || phi->varies != node.varies || homes_.Of(node).kind != Home::kFrame)
      return std::nullopt;
    if (phi != &node && phi->block->index <= node.block->index) return homes_.Of(*phi).slots[half];
    const auto [entry, is_new] =
        slots_of_registers_.try_emplace({phi->immediate + half, phi->varies ? 1 : 0});
    if (is_new) entry->second = NewSlot(node, /*reserved=*/true);
    return entry->second;
  }

  void Assign(const ir::Node& node) {
    Home& home = homes_.homes_[node.id];
    for (unsigned half = 0; home.kind != Home::kNone && half < CountSlots(node); ++half) {
      Pool& pool = PoolOf(node);
      std::optional<uint32_t> slot = WantedSlot(node, half);
      if (!slot || pool.taken[*slot]) {
        llvm::BitVector unusable = pool.taken;
        unusable |= pool.reserved;
        const int free = unusable.find_first_unset();
        slot = free >= 0 ? free : NewSlot(node, /*reserved=*/false);
      }
      pool.taken.set(home.slots[half] = *slot);
    }
  }

  void Allocate(ir::Block& block) {
    for (const Home::Kind kind : {Home::kStack, Home::kFrame}) {
      for (Pool& pool : pools_[kind]) pool.taken.reset();
    }
    for (const ir::Node* value : live_in_[block.index]) Mark(*value, true);

    llvm::DenseMap<const ir::Node*, const ir::Node*> last_users;
    ForEachUseIn(block,
                 [&](const ir::Node* value, const ir::Node* user) { last_users[value] = user; });
    for (const ir::Block* next : block.successors) {
      for (const ir::Node* value : live_in_[next->index]) last_users.erase(value);
    }
    for (const ir::Node* phi : block.phis) Assign(*phi);
    for (ir::Node* node : block.nodes) {
      ir::ForEachUse(*node, [&](const ir::Node* value) {
        if (last_users.lookup(value) == node) Mark(*value, false);
      });
      Assign(*node);
    }
  }

  ir::Function& function_;
  Homes& homes_;
  std::vector<unsigned> areas_;
  std::vector<std::vector<const ir::Node*>> live_in_;  // Of the values in the frame.

  std::vector<unsigned> runs_;  // By id: 0, or one more than the run's place in its block.
  std::vector<const ir::Node*> next_phis_;
  std::array<std::array<Pool, 2>, 4> pools_;
  llvm::DenseMap<std::pair<uint64_t, unsigned>, uint32_t> slots_of_registers_;
};

Homes::Homes(ir::Function& function)
    : row_bytes_(size_t{4} * function.wave_size),
      homes_(function.nodes.size()),
      is_entry_(function.blocks.size()) {
  Allocator(function, *this).Run();
}

size_t Homes::ScalarBytes(Home::Kind kind) const {
  return llvm::alignTo(size_t{8} * counts_[kind][0], 64);
}

int64_t Homes::OffsetOf(const ir::Node& node, unsigned half) const {
  const Home& home = Of(node);
  const size_t size = node.varies ? row_bytes_ : 8;
  const size_t start = (node.varies ? ScalarBytes(home.kind) : 0) + size * home.slots[half];
  if (home.kind == Home::kFrame) return -static_cast<int64_t>(start + size);
  return static_cast<int64_t>(start + (home.kind == Home::kShared ? sizeof(GroupFrame) : 0));
}

}  // namespace wavejit::jit::x86
