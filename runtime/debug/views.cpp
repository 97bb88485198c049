#include "runtime/debug/views.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "jit/front/facts.h"

namespace wavejit::debug {
namespace {

namespace json = llvm::json;

constexpr unsigned kListedLines = 10;

std::string NameOfWave(const Subject& subject, WaveId id) {
  return absl::StrFormat("workgroup (%s), wave %d",
                         absl::StrJoin(subject.dispatch.GroupAt(id.group), ", "), id.index);
}

// As in "lanes 0-3, 8".
std::string DescribeLanes(uint64_t lanes) {
  if (lanes == 0) return "no lanes";
  std::vector<std::string> runs;
  for (uint64_t rest = lanes; rest != 0;) {
    const int first = std::countr_zero(rest);
    const int last = first + std::countr_one(rest >> first) - 1;
    runs.push_back(first == last ? absl::StrCat(first) : absl::StrCat(first, "-", last));
    rest &= UINT64_MAX << last << 1;
  }
  return (std::has_single_bit(lanes) ? "lane " : "lanes ") + absl::StrJoin(runs, ",");
}

const char* StateOf(Session& session, WaveId id) {
  const Group* group = session.playback.FindGroup(id.group);
  if (group == nullptr || group->members[id.index].arrivals == Group::Member::kEnded)
    return "ended";
  const Wave* wave = group->members[id.index].wave;
  return wave == nullptr ? "not started" : session.PcOf(id) == wave->pc ? "stopped" : "waiting";
}

json::Object PlaceData(const Subject& subject, WaveId id, uint64_t pc) {
  return json::Object{{"workgroup", json::Array(subject.dispatch.GroupAt(id.group))},
                      {"wave", id.index},
                      {"offset", subject.OffsetOf(pc)},
                      {"instruction", subject.translator().Describe(pc)},
                      {"source", JsonText(subject.wording.source(pc))}};
}

json::Object WaveData(Session& session, WaveId id) {
  json::Object data = PlaceData(session.subject, id, session.PcOf(id));
  data["state"] = StateOf(session, id);
  if (const Wave* wave = session.playback.FindWave(id))
    data["exec"] = ExecOf(*wave, session.subject.dispatch.state.wave_size);
  return data;
}

Frame SelectedFrame(Session& session) {
  const std::vector<Frame> stack = session.StackOf(session.wave());
  return stack[std::min(session.frame(), stack.size() - 1)];
}

std::string DescribeFrame(const Frame& frame) {
  return frame.function + (frame.line.line == 0 ? "" : " at " + frame.line.ToString());
}

std::string NumberedLine(const std::vector<std::string>& lines, uint64_t number, const char* mark) {
  return number - 1 < lines.size() ? absl::StrFormat("%s%4d  %s\n", mark, number, lines[number - 1])
                                   : "";
}

std::string InstructionLine(const Subject& subject, uint64_t pc, const char* mark) {
  return absl::StrFormat("%2s %s: %s\n", mark, check::DescribeOffset(subject.OffsetOf(pc)),
                         subject.translator().Describe(pc));
}

}  // namespace

json::Value JsonText(const std::string& text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

std::string DescribePc(Session& session, uint64_t pc) {
  const std::string source = session.subject.wording.source(pc);
  return check::DescribeOffset(session.subject.OffsetOf(pc)) +
         (source.empty() ? "" : ", " + source);
}

Answer ShowSelection(Session& session) {
  const Subject& subject = session.subject;
  const WaveId id = session.wave();
  Answer answer = {NameOfWave(subject, id), json::Object{{"wave", WaveData(session, id)}}};
  const Wave* wave = session.playback.FindWave(id);
  if (wave == nullptr) {
    answer.text += " has not started\n";
    return answer;
  }
  const Frame frame = SelectedFrame(session);
  absl::StrAppend(&answer.text, ", ",
                  DescribeLanes(ExecOf(*wave, subject.dispatch.state.wave_size)), ", in ",
                  DescribeFrame(frame), "\n",
                  NumberedLine(session.symbols.TextOf(frame.line), frame.line.line, " "),
                  InstructionLine(subject, session.PcOf(id), "=>"));
  return answer;
}

Answer ShowWrite(Session& session, const Write& write) {
  const Subject& subject = session.subject;
  const int lane = std::countr_zero(write.lanes);
  const uint64_t others = write.lanes & (write.lanes - 1);
  const std::string instruction = subject.translator().Describe(write.pc);
  json::Object data = PlaceData(subject, write.wave, write.pc);
  data["lane"] = lane;
  data["location"] = JsonText(write.location);
  data["before"] = write.before;
  data["after"] = write.after;
  return {absl::StrFormat("%s, lane %d wrote %s over %s%s\n  %s\n  at %s: %s\n",
                          NameOfWave(subject, write.wave), lane, write.after, write.before,
                          others == 0 ? "" : " (" + DescribeLanes(others) + " wrote too)",
                          write.location, DescribePc(session, write.pc), instruction),
          json::Object{{"write", std::move(data)}}};
}

Answer ShowHalt(Session& session, const Halt& halt) {
  constexpr std::array kReasons = {"step",    "wave end",  "breakpoint", "watchpoint",
                                   "finding", "interrupt", "fault",      "end"};
  Answer answer;
  if (halt.reason == Halt::kEnd) {
    answer.text = absl::StrCat("The kernel ended after ", session.playback.now().time,
                               " wave instructions.\n");
    answer.data["run_seconds"] = session.playback.run_seconds();
  } else {
    answer = ShowSelection(session);
  }
  std::string cause = halt.text + (halt.reason == Halt::kFault ? "\n" : "");
  if (halt.write) {
    Answer write = ShowWrite(session, *halt.write);
    cause += absl::StrCat("Watchpoint ", halt.number, ": ", write.text);
    answer.data["write"] = std::move(write.data["write"]);
  }
  if (halt.reason == Halt::kWaveEnd)
    cause += NameOfWave(session.subject, halt.wave) + " has ended\n";
  const std::string lead = halt.reason == Halt::kBreakpoint
                               ? absl::StrCat("Breakpoint ", halt.number, ": ")
                           : halt.reason == Halt::kInterrupt ? "Interrupted: "
                                                             : "";
  answer.text = cause + lead + answer.text;
  answer.data["reason"] = kReasons[halt.reason];
  answer.data["cause"] = JsonText(cause);
  if (halt.number != 0) answer.data["number"] = halt.number;
  return answer;
}

Answer ShowWaves(Session& session) {
  std::set<WaveId> ids;
  for (const Group& group : session.playback.residents()) {
    for (unsigned index = 0; index < group.members.size(); ++index)
      ids.insert({group.number, index});
  }
  std::string text = ids.empty() ? "No wave is running.\n" : "";
  json::Array waves;
  for (const WaveId id : ids) {
    absl::StrAppend(&text, id == session.wave() ? "* " : "  ", NameOfWave(session.subject, id),
                    ": ", StateOf(session, id));
    if (const Wave* wave = session.playback.FindWave(id)) {
      const std::vector<Frame> stack = session.StackOf(id);
      absl::StrAppend(&text, " at ", check::DescribeOffset(session.subject.OffsetOf(stack[0].pc)),
                      ", ", DescribeLanes(ExecOf(*wave, session.subject.dispatch.state.wave_size)),
                      ", in ", DescribeFrame(stack[FirstOfUsers(stack)]));
    }
    text += '\n';
    waves.push_back(WaveData(session, id));
  }
  return {text, json::Object{{"waves", std::move(waves)}}};
}

Answer ShowStack(Session& session) {
  std::string text;
  json::Array frames;
  for (const Frame& frame : session.StackOf(session.wave())) {
    const int64_t offset = session.subject.OffsetOf(frame.pc);
    absl::StrAppendFormat(&text, "%s #%d %s (%s)\n", frames.size() == session.frame() ? "*" : " ",
                          frames.size(), DescribeFrame(frame), check::DescribeOffset(offset));
    frames.push_back(json::Object{
        {"function", JsonText(frame.function)},
        {"path", JsonText(frame.line.line == 0 ? "" : session.symbols.PathOf(frame.line))},
        {"line", frame.line.line},
        {"offset", offset},
        {"instruction", session.subject.translator().Describe(frame.pc)}});
  }
  return {text, json::Object{{"frames", std::move(frames)}}};
}

Answer ShowRows(const std::vector<Row>& rows) {
  std::string text;
  json::Array data;
  for (const Row& row : rows) {
    absl::StrAppend(&text, row.name, " = ", absl::StrJoin(row.values, " "),
                    row.note.empty() ? "" : "  (" + row.note + ")", "\n");
    data.push_back(json::Object{{"name", JsonText(row.name)},
                                {"type", row.type},
                                {"values", row.values},
                                {"note", JsonText(row.note)}});
  }
  return {text, json::Object{{"rows", std::move(data)}}};
}

absl::StatusOr<Answer> ShowSource(Session& session) {
  const SourceLine here = SelectedFrame(session).line;
  if (here.line == 0) return Refusal("this instruction has no line; 'disasm' shows it");
  const std::vector<std::string>& lines = session.symbols.TextOf(here);
  if (lines.empty()) return Refusal("cannot read ", session.symbols.PathOf(here));
  Answer answer;
  for (uint64_t line = here.line - std::min(here.line, kListedLines / 2);
       line <= uint64_t{here.line} + kListedLines / 2; ++line)
    answer.text += NumberedLine(lines, line, line == here.line ? ">" : " ");
  return answer;
}

Answer ShowInstructions(Session& session) {
  const Subject& subject = session.subject;
  Answer answer;
  uint64_t pc = session.PcOf(session.wave());
  for (unsigned i = 0; i < kListedLines; ++i) {
    answer.text += InstructionLine(subject, pc, i == 0 ? "=>" : "");
    const absl::StatusOr<const jit::Facts*> facts =
        subject.translator().FactsAt(pc, subject.dispatch.state.mode);
    if (!facts.ok() || !(*facts)->falls_through) break;
    pc += (*facts)->bytes;
  }
  return answer;
}

}  // namespace wavejit::debug
