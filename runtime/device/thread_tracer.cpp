#include "runtime/device/thread_tracer.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "runtime/device/queue.h"
#include "runtime/device/sqtt_recorder.h"

namespace wavejit::device {
namespace {

// SQ_THREAD_TRACE_*.
enum TraceRegister : uint16_t {
  kCdnaMode = 0xc336,
  kFirstUserData = 0xc340,
  kLastUserData = 0xc347,
  kRdna4Size = 0xd9e6,
  kRdna4BaseLow = 0xd9e7,
  kRdna4BaseHigh = 0xd9e8,
  kRdna3Base = 0xd9e8,
  kRdna3Size = 0xd9e9,
  kControl = 0xd9ec,
  kMask = 0xd9ed,
  kTokenMask = 0xd9ee,
  kWritePointer = 0xd9ef,
  kStatus = 0xd9f4,
  kStatus2 = 0xd9f5,
};
constexpr TraceRegister kFirstKept = kRdna4Size;

constexpr uint32_t kModeBits = 3;
constexpr uint32_t kInterrupts = 1 << 4;
constexpr uint32_t kDoubleBuffer = 1 << 5;
constexpr uint32_t kFinishDone = 0xfff << 12;
constexpr uint32_t kBusy = 1 << 25;
constexpr uint32_t kBufferFull = 1 << 0;

constexpr uint64_t kLineBytes = 32;  // The unit of the write pointer.
// Decoders read ahead, and stop short of the end.
constexpr uint64_t kFewestPaddingBytes = 16;

BadPacket Unsupported(const Model& model) {
  return BadPacket("thread traces are not supported on " + model.target->name);
}

}  // namespace

unsigned ThreadTracer::Layout() const {
  if (const std::optional<unsigned> layout = SqttLayoutOf(*model_.target)) return *layout;
  throw Unsupported(model_);
}

std::span<ThreadTracer::Engine> ThreadTracer::Choose(EngineChoice choice) {
  if (choice.writes_all) return engines_;
  if (choice.index < engines_.size()) return {&engines_[choice.index], 1};
  throw BadPacket(absl::StrFormat("a thread trace names shader engine %d, but the %s has %d",
                                  choice.index, model_.name, engines_.size()));
}

SqttPackets ThreadTracer::NewPackets(const Engine& engine) const {
  return {Layout(), engine.registers[kMask - kFirstKept],
          engine.registers[kTokenMask - kFirstKept]};
}

void ThreadTracer::Write(EngineChoice choice, uint32_t address, uint32_t value) {
  if (address == kCdnaMode && model_.generation() == 9 && (value >> 21 & kModeBits) != 0)
    throw Unsupported(model_);
  const bool is_user_data = address >= kFirstUserData && address <= kLastUserData;
  if (!is_user_data && (address < kFirstKept || address > kTokenMask)) return;
  const std::scoped_lock lock(mutex_);
  for (Engine& engine : Choose(choice)) {
    if (address == kControl) {
      Control(engine, value);
    } else if (!is_user_data) {
      engine.registers[address - kFirstKept] = value;
    } else if (engine.is_on) {
      SqttPackets packets = NewPackets(engine);
      packets.UserData(address, value);
      Append(engine, packets.bytes());
    }
  }
}

std::optional<uint32_t> ThreadTracer::Read(EngineChoice choice, uint32_t address) {
  if (address != kWritePointer && address != kStatus && address != kStatus2) return std::nullopt;
  const bool is_absolute = Layout() == 3 && model_.blocks.at("gc")[1] == 0;
  const std::scoped_lock lock(mutex_);
  const Engine& engine = Choose({choice.index, false}).front();
  if (address == kStatus)
    return (engine.is_on ? kBusy : 0) | (engine.has_finished ? kFinishDone : 0);
  if (address == kStatus2)
    return engine.capacity != 0 && engine.written == engine.capacity ? kBufferFull : 0;
  return ((is_absolute ? engine.base : 0) + engine.written) / kLineBytes & 0x1fffffff;
}

void ThreadTracer::Control(Engine& engine, uint32_t value) {
  const uint32_t mode = value & kModeBits;
  if (mode == 0) {
    if (engine.is_on && !engine.has_finished) Flush(engine);
    engine.is_on = false;
    return;
  }
  if (mode != 1)
    throw BadPacket(absl::StrFormat("a thread trace in mode %d is not supported", mode));
  if ((value & kDoubleBuffer) != 0)
    throw BadPacket("a thread trace with two buffers is not supported");
  if ((value & kInterrupts) != 0)
    throw BadPacket("a thread trace that interrupts is not supported");
  if (!engine.is_on) Start(engine);
}

void ThreadTracer::Start(Engine& engine) {
  const auto get = [&](TraceRegister which) -> uint64_t {
    return engine.registers[which - kFirstKept];
  };
  const bool is_rdna3 = Layout() == 3;
  const uint64_t pages = (is_rdna3 ? get(kRdna3Size) >> 8 : get(kRdna4Size)) & 0x3fffff;
  if (pages == 0) throw BadPacket("a thread trace starts with no buffer");
  engine.base = kPageBytes * (is_rdna3 ? get(kRdna3Base) | (get(kRdna3Size) & 15) << 32
                                       : get(kRdna4BaseLow) | (get(kRdna4BaseHigh) & 0x1fff) << 32);
  // Hardware's pointer stops at the last line, which is how clients know that the buffer is full.
  engine.capacity = pages * kPageBytes - kLineBytes;
  engine.written = 0;
  SqttPackets packets = NewPackets(engine);
  packets.Header();
  Append(engine, packets.bytes());
  engine.is_on = true;
}

void ThreadTracer::Append(Engine& engine, std::span<const uint8_t> bytes) {
  if (!bytes.empty()) engine.has_finished = false;
  bytes = bytes.first(std::min(bytes.size(), engine.capacity - engine.written));
  while (!bytes.empty()) {
    const std::span<uint8_t> piece =
        memory_.Piece(engine.base + engine.written, bytes.size(), true);
    std::ranges::copy(bytes.first(piece.size()), piece.begin());
    bytes = bytes.subspan(piece.size());
    engine.written += piece.size();
  }
}

void ThreadTracer::Flush(Engine& engine) {
  constexpr std::array<uint8_t, kFewestPaddingBytes + kLineBytes> kZeros = {};
  const uint64_t end = engine.written + kFewestPaddingBytes;
  Append(engine, std::span(kZeros).first(kFewestPaddingBytes + -end % kLineBytes));
}

void ThreadTracer::Finish() {
  const std::scoped_lock lock(mutex_);
  for (Engine& engine : engines_) {
    if (engine.is_on) Flush(engine);
    engine.has_finished = true;
  }
}

// The lock is free while the kernel runs, since it may wait for another queue's.
void ThreadTracer::Record(absl::FunctionRef<void(check::Listener*)> launch) {
  std::vector<SqttRecorder::Engine> wanted;
  std::unique_lock lock(mutex_);
  for (const Engine& engine : engines_) {
    const SqttPackets packets = NewPackets(engine);
    const bool records = engine.is_on && packets.WantsComputeWaves();
    wanted.push_back({packets, records ? engine.capacity - engine.written : 0});
  }
  lock.unlock();
  const bool has_room = std::ranges::any_of(wanted, &SqttRecorder::Engine::room);
  SqttRecorder recorder(model_, Layout(), std::move(wanted));
  launch(has_room ? &recorder : nullptr);
  if (!recorder.unsupported().empty())
    throw BadPacket("a thread trace of " + recorder.unsupported() + " is not supported");
  lock.lock();
  for (size_t i = 0; i < engines_.size(); ++i) {
    if (engines_[i].is_on) Append(engines_[i], recorder.engines()[i].packets.bytes());
  }
}

}  // namespace wavejit::device
