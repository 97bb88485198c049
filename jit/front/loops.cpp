#include "jit/front/loops.h"

#include <cmath>
#include <map>
#include <set>

#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

constexpr double kUsualTrips = 8;
constexpr size_t kDeepestCounted = 6;
constexpr double kShareWithNoLane = 0.25;

class LoopFinder {
 public:
  LoopFinder(FlowGraph& graph, unsigned root)
      : graph_(graph),
        nodes_(graph.nodes),
        root_(root),
        before_(nodes_.size()),
        loops_of_(nodes_.size()) {}

  void Run() {
    FindBackEdges();
    for (auto& [head, loop] : loops_) FillLoop(head, loop);
    const std::vector<unsigned> order = Order();
    std::vector<unsigned> places(order.size());
    for (const auto& [place, index] : llvm::enumerate(order)) places[index] = place;
    FindFrequencies(order);
    std::vector<FlowGraph::Node> ordered;
    for (const unsigned index : order) {
      FlowGraph::Node& node = ordered.emplace_back(std::move(nodes_[index]));
      for (FlowGraph::Edge& edge :
           llvm::concat<FlowGraph::Edge>(node.exits, llvm::MutableArrayRef(node.next))) {
        if (edge) edge = places[*edge];
      }
    }
    nodes_ = std::move(ordered);
  }

 private:
  struct Loop {
    std::vector<unsigned> latches;
    unsigned exits = 0;
  };

  bool GoesBack(unsigned from, unsigned to) const {
    const auto loop = loops_.find(to);
    return loop != loops_.end() && llvm::is_contained(loop->second.latches, from);
  }

  void FindBackEdges() {
    enum State : uint8_t { kUnseen, kOnPath, kDone };
    std::vector<State> states(nodes_.size(), kUnseen);
    std::vector<std::pair<unsigned, llvm::SmallVector<unsigned, 2>>> path;
    const auto enter = [&](unsigned index) {
      states[index] = kOnPath;
      path.emplace_back(index, nodes_[index].Successors());
    };
    for (enter(root_); !path.empty();) {
      auto& [from, left] = path.back();
      if (left.empty()) {
        states[from] = kDone;
        path.pop_back();
        continue;
      }
      const unsigned to = left.pop_back_val();
      before_[to].push_back(from);
      if (states[to] == kOnPath) loops_[to].latches.push_back(from);
      if (states[to] == kUnseen) enter(to);
    }
  }

  void NoteWrites(const FlowGraph::Node& member, FlowGraph::Node& head) {
    for (const RegionInstruction& instruction : member.instructions) {
      const Effects& effects = *instruction.effects;
      for (const unsigned number : effects.scalar_writes) head.scalars_in_loop.set(number);
      for (const unsigned number : effects.vector_writes) head.vectors_in_loop.set(number);
      if (effects.indexes_scalars) head.scalars_in_loop.set();
      if (effects.indexes_vectors) head.vectors_in_loop.set();
    }
  }

  void FillLoop(unsigned head, Loop& loop) {
    std::vector<unsigned> members;
    const auto is_member = [&](unsigned index) {
      return !loops_of_[index].empty() && loops_of_[index].back() == head;
    };
    const auto add = [&](unsigned index) {
      if (is_member(index)) return;
      members.push_back(index);
      loops_of_[index].push_back(head);
    };
    add(head);
    llvm::for_each(loop.latches, add);
    for (size_t i = 1; i < members.size(); ++i) llvm::for_each(before_[members[i]], add);
    nodes_[head].starts_loop = true;
    for (const unsigned index : members) {
      NoteWrites(nodes_[index], nodes_[head]);
      loop.exits += llvm::count_if(nodes_[index].Successors(), std::not_fn(is_member));
    }
    if (head == root_ || !is_member(root_)) return;
    // It has another way in, by which any register may differ.
    graph_.is_reducible = false;
    nodes_[head].scalars_in_loop.set();
    nodes_[head].vectors_in_loop.set();
  }

  // Of the nodes whose predecessors are all placed, the one in the most loops goes next.
  std::vector<unsigned> Order() const {
    std::vector<unsigned> waiting(nodes_.size());
    for (unsigned to = 0; to < nodes_.size(); ++to) {
      waiting[to] = llvm::count_if(before_[to], [&](unsigned from) { return !GoesBack(from, to); });
    }
    std::set<std::pair<int, unsigned>> ready = {{0, root_}};
    std::vector<unsigned> order;
    while (!ready.empty()) {
      const unsigned from = order.emplace_back(ready.extract(ready.begin()).value().second);
      for (const unsigned to : nodes_[from].Successors()) {
        if (!GoesBack(from, to) && --waiting[to] == 0)
          ready.emplace(-static_cast<int>(loops_of_[to].size()), to);
      }
    }
    return order;
  }

  // The head of the outermost loop that the edge leaves.
  std::optional<unsigned> LoopLeft(unsigned from, unsigned to) const {
    std::optional<unsigned> outermost;
    for (const unsigned head : loops_of_[from]) {
      if (llvm::is_contained(loops_of_[to], head)) continue;
      if (!outermost || loops_of_[head].size() < loops_of_[*outermost].size()) outermost = head;
    }
    return outermost;
  }

  void FindFrequencies(llvm::ArrayRef<unsigned> order) {
    std::vector<double> shares(nodes_.size());
    shares[root_] = 1;
    for (const unsigned from : order) {
      FlowGraph::Node& node = nodes_[from];
      node.frequency =
          shares[from] * std::pow(kUsualTrips, std::min(loops_of_[from].size(), kDeepestCounted));
      const auto successors = node.Successors();
      const auto staying =
          llvm::count_if(successors, [&](unsigned to) { return !LoopLeft(from, to); });
      const bool skips = staying == 2 && node.last().exits.front().if_no_lane;
      for (const auto& [i, to] : llvm::enumerate(successors)) {
        if (GoesBack(from, to)) continue;
        if (const std::optional<unsigned> head = LoopLeft(from, to)) {
          shares[to] += shares[*head] / loops_.at(*head).exits;
        } else {
          shares[to] += shares[from] * (!skips   ? 1.0 / staying
                                        : i == 0 ? kShareWithNoLane
                                                 : 1 - kShareWithNoLane);
        }
      }
    }
  }

  FlowGraph& graph_;
  std::vector<FlowGraph::Node>& nodes_;
  const unsigned root_;
  std::vector<llvm::SmallVector<unsigned, 2>> before_;
  std::vector<llvm::SmallVector<unsigned, 2>> loops_of_;  // By their heads.
  std::map<unsigned, Loop> loops_;
};

}  // namespace

void OrderByLoops(FlowGraph& graph, unsigned root) { LoopFinder(graph, root).Run(); }

}  // namespace wavejit::jit
