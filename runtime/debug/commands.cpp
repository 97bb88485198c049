#include "runtime/debug/commands.h"

#include <ranges>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "jit/front/facts.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"
#include "runtime/debug/expression.h"

namespace wavejit::debug {
namespace {

using Reply = absl::StatusOr<Answer>;

// Whether an offset is that of an instruction is checked this far into a function.
constexpr uint64_t kMaxSweptBytes = 1 << 20;

absl::StatusOr<uint64_t> ParseCount(llvm::StringRef text, uint64_t limit, const char* what) {
  uint64_t number = 0;
  if (text.getAsInteger(10, number) || number >= limit)
    return Refusal("'", text.str(), "' is not ", what, " from 0 to ", limit - 1);
  return number;
}

// Takes "group X[,Y,Z]" and "wave N" off the end of the text.
absl::StatusOr<WaveFilter> TakeFilter(const Dispatch& dispatch, std::string& text) {
  WaveFilter filter;
  const llvm::Regex pattern("(^| +)(group|wave) +([-0-9][-0-9, ]*)$");
  for (llvm::SmallVector<llvm::StringRef> parts; pattern.match(text, &parts);
       text.resize(text.size() - parts[0].size())) {
    if (parts[2] == "wave") {
      const uint64_t items = uint64_t{dispatch.block[0]} * dispatch.block[1] * dispatch.block[2];
      WAVEJIT_ASSIGN_OR_RETURN(
          filter.wave,
          ParseCount(parts[3], llvm::divideCeil(items, dispatch.state.wave_size), "a wave"));
      continue;
    }
    GroupId id = {};
    size_t axis = 0;
    for (const llvm::StringRef number : llvm::split(parts[3], ',')) {
      if (axis == id.size()) return Refusal("a workgroup has at most three numbers");
      WAVEJIT_ASSIGN_OR_RETURN(
          id[axis], ParseCount(number.trim(), dispatch.GroupsAlong(axis), "a workgroup"));
      ++axis;
    }
    filter.group = id;
  }
  return filter;
}

std::string DescribeFilter(const WaveFilter& filter) {
  return (filter.group ? ", in workgroup (" + absl::StrJoin(*filter.group, ", ") + ")" : "") +
         (filter.wave ? absl::StrCat(", for wave ", *filter.wave) : "");
}

absl::Status CheckInstruction(Session& session, uint64_t pc) {
  const Subject& subject = session.subject;
  const std::string place = check::DescribeOffset(subject.OffsetOf(pc));
  const Section* section =
      subject.code == nullptr ? nullptr : subject.code->FindSection(pc - subject.code_base);
  const bool is_code = subject.code == nullptr ? subject.memory.Find(pc).has_value()
                                               : section != nullptr && section->executable;
  if (!is_code) return Refusal("there is no code at ", place);
  const Symbol* function = session.symbols.FunctionAt(pc);
  if (function == nullptr && session.symbols.FunctionAt(subject.dispatch.entry) != nullptr)
    return Refusal("there is no function at ", place);
  uint64_t at = function != nullptr ? subject.code_base + function->offset : subject.dispatch.entry;
  bool is_inside = pc % 4 != 0;
  while (pc - at - 1 < kMaxSweptBytes) {
    WAVEJIT_ASSIGN_OR_RETURN(const jit::Facts* facts,
                             subject.translator().FactsAt(at, subject.dispatch.state.mode));
    if (facts->bytes == 0) break;
    at += facts->bytes;
    is_inside |= at > pc;
  }
  return is_inside ? Refusal(place, " is inside an instruction") : absl::OkStatus();
}

bool NamesKernel(const std::string& kernel, const std::string& name) {
  const std::string full = llvm::demangle(kernel);
  return name == kernel || name == full ||
         llvm::Regex("(^| |::)" + llvm::Regex::escape(name) + "[<(]").match(full);
}

Reply Break(Session& session, const std::string& words) {
  const Subject& subject = session.subject;
  std::string place = words;
  Trigger trigger;
  WAVEJIT_ASSIGN_OR_RETURN(trigger.filter, TakeFilter(subject.dispatch, place));
  Breakpoint& breakpoint = trigger.breakpoint;
  Answer answer;
  llvm::SmallVector<llvm::StringRef> parts;
  uint64_t offset = 0;
  if (std::vector<SourceLine> lines = SourceLine::Parse(place); lines.size() == 1) {
    WAVEJIT_ASSIGN_OR_RETURN(breakpoint.pcs, session.symbols.FindLine(lines[0]));
    breakpoint.is_statement = true;
    trigger.text = lines[0].ToString();
    if (trigger.text != place) answer.text = "There is no code at " + place + ".\n";
    answer.data["line"] = lines[0].line;
  } else if (llvm::Regex(R"(^(entry|\*)?([-+]?)([0-9][[:xdigit:]xX]*)$)").match(place, &parts) &&
             !parts[3].getAsInteger(parts[3].starts_with_insensitive("0x") ? 0 : 10, offset)) {
    const uint64_t pc = subject.dispatch.entry + (parts[2] == "-" ? -offset : offset);
    WAVEJIT_RETURN_IF_ERROR(CheckInstruction(session, pc));
    breakpoint.pcs[pc] = 0;
    trigger.text = DescribePc(session, pc) + ": " + subject.translator().Describe(pc);
  } else if (place.empty() || NamesKernel(subject.wording.kernel, place)) {
    breakpoint.pcs[subject.dispatch.entry] = 0;
    trigger.text = "the start of " + llvm::demangle(subject.wording.kernel);
  } else {
    breakpoint = {session.symbols.FindFunction(place), true};
    if (breakpoint.pcs.empty())
      return Refusal("'", place, "' is not FILE:LINE, an offset, a function, or the kernel ",
                     llvm::demangle(subject.wording.kernel));
    trigger.text = "the start of " + place;
  }
  trigger.text = "at " + trigger.text + DescribeFilter(trigger.filter);
  const unsigned number = session.triggers.Add(trigger);
  absl::StrAppend(&answer.text, "Breakpoint ", number, " ", trigger.text, "\n");
  answer.data["number"] = number;
  return answer;
}

absl::StatusOr<Trigger> ParseWatch(Session& session, std::string words) {
  const Subject& subject = session.subject;
  Trigger trigger;
  WAVEJIT_ASSIGN_OR_RETURN(trigger.filter, TakeFilter(subject.dispatch, words));
  Scope scope = session.MakeScope();
  WAVEJIT_ASSIGN_OR_RETURN(const Evaluated evaluated, Evaluate(scope, words));
  const bool is_pointer = evaluated.value.type->kind == Type::kPointer;
  const Value value = is_pointer ? Dereference(scope, evaluated.value) : evaluated.value;
  Watchpoint& watched = trigger.watchpoint;
  for (size_t lane = 0; lane < value.lanes.size(); ++lane) {
    const std::optional<Place>& place = value[lane].place;
    const bool is_active = value.lanes.size() == 1 || (scope.active_lanes() >> lane & 1) != 0;
    if (place && is_active && !llvm::is_contained(watched.starts, *place))
      watched.starts.push_back(*place);
  }
  watched.size = value.type->size;
  if (watched.starts.empty() || watched.size == 0 || watched.starts[0].space == Space::kScratch)
    return Refusal("'", evaluated.name, "' is not in global memory or LDS");
  const Place& first = watched.starts[0];
  const Mapping mapping = first.space == Space::kLds
                              ? Mapping{0, subject.dispatch.lds_bytes}
                              : subject.memory.Find(first.address).value_or(Mapping());
  if (first.address - mapping.address >= mapping.size)
    return Refusal("there is no memory ", scope.memory().Describe(first));
  if (is_pointer && !evaluated.name.starts_with('&'))
    watched.size = mapping.address + mapping.size - first.address;
  const Type* element = value.type;
  while (element->kind == Type::kArray) element = element->element;
  watched.element = element->number != nullptr
                        ? element->number
                        : FindElementType(watched.size % 4 == 0 ? "u32" : "u8");
  trigger.text = absl::StrCat("on ", evaluated.name, ": ", watched.size, " bytes ",
                              scope.memory().Describe(first),
                              watched.starts.size() > 1 ? ", and those of other lanes" : "",
                              DescribeFilter(trigger.filter));
  return trigger;
}

Reply Watch(Session& session, const std::string& words) {
  WAVEJIT_ASSIGN_OR_RETURN(const Trigger trigger, ParseWatch(session, words));
  const unsigned number = session.triggers.Add(trigger);
  return Answer{absl::StrCat("Watchpoint ", number, " ", trigger.text, "\n"),
                llvm::json::Object{{"number", number}}};
}

Reply Who(Session& session, const std::string& words) {
  WAVEJIT_ASSIGN_OR_RETURN(Trigger trigger, ParseWatch(session, words));
  const bool is_lds = trigger.watchpoint.starts[0].space == Space::kLds;
  if (is_lds && !trigger.filter.group)
    trigger.filter.group = session.subject.dispatch.GroupAt(session.wave().group);
  WAVEJIT_ASSIGN_OR_RETURN(const std::optional<Write> write,
                           session.FindWriter(std::move(trigger)));
  return write ? ShowWrite(session, *write)
               : Answer{"No wave has written there.\n", llvm::json::Object{{"write", nullptr}}};
}

Reply ListTriggers(Session& session, const std::string& /*words*/) {
  Answer answer = {session.triggers.all().empty() ? "There is no breakpoint or watchpoint.\n" : ""};
  for (const auto& [number, trigger] : session.triggers.all())
    absl::StrAppend(&answer.text, trigger.watchpoint.size == 0 ? "Breakpoint " : "Watchpoint ",
                    number, " ", trigger.text, "\n");
  return answer;
}

Reply Delete(Session& session, const std::string& words) {
  if (unsigned number = 0; !words.empty() && (llvm::StringRef(words).getAsInteger(10, number) ||
                                              !session.triggers.Remove(number)))
    return Refusal("there is no breakpoint or watchpoint '", words, "'");
  while (words.empty() && !session.triggers.all().empty())
    session.triggers.Remove(session.triggers.all().begin()->first);
  return Answer();
}

Reply Halted(Session& session, const absl::StatusOr<Halt>& halt) {
  return halt.ok() ? Reply(ShowHalt(session, *halt)) : halt.status();
}

template <Stepping::Unit kUnit>
Reply Step(Session& session, const std::string& words) {
  uint64_t count = 1;
  if (!words.empty() && (llvm::StringRef(words).getAsInteger(10, count) || count == 0))
    return Refusal("'", words, "' is not a count of steps");
  absl::StatusOr<Halt> halt = session.Step(kUnit);
  while (--count != 0 && halt.ok() && halt->reason == Halt::kStep &&
         !(session.poll && session.poll()))
    halt = session.Step(kUnit);
  return Halted(session, halt);
}

Reply Back(Session& session, const std::string& words) {
  if (words == "line") return Halted(session, session.Back(Stepping::kLine));
  if (words == "instruction") return Halted(session, session.Back(Stepping::kInstruction));
  if (words == "break") return Halted(session, session.BackToTrigger());
  uint64_t count = 1;
  if (!words.empty() && (llvm::StringRef(words).getAsInteger(10, count) || count == 0))
    return Refusal("'", words, "' is not a count, line, instruction or break");
  absl::StatusOr<Halt> halt = session.Back();
  while (--count != 0 && halt.ok() && !(session.poll && session.poll())) halt = session.Back();
  return Halted(session, halt);
}

Reply SelectWave(Session& session, const std::string& words) {
  std::string text = "wave " + words;
  WAVEJIT_ASSIGN_OR_RETURN(const WaveFilter filter, TakeFilter(session.subject.dispatch, text));
  if (!text.empty()) return Refusal("usage: wave N [group X[,Y,Z]]");
  const std::span<const Group> groups = session.playback.residents();
  const auto group = std::ranges::find(
      groups, filter.group.value_or(session.subject.dispatch.GroupAt(session.wave().group)),
      &Group::id);
  const unsigned index = filter.wave.value_or(0);
  if (group == groups.end() || index >= group->members.size() ||
      group->members[index].arrivals == Group::Member::kEnded)
    return Refusal("that wave is not running; 'waves' lists those that are");
  session.Select({group->number, index});
  return ShowSelection(session);
}

Reply SelectFrame(Session& session, const std::string& words) {
  WAVEJIT_ASSIGN_OR_RETURN(const uint64_t frame,
                           ParseCount(words, session.StackOf(session.wave()).size(), "a frame"));
  session.Select(session.wave(), frame);
  return ShowSelection(session);
}

Reply Print(Session& session, const std::string& words) {
  Scope scope = session.MakeScope();
  WAVEJIT_ASSIGN_OR_RETURN(const Evaluated evaluated, Evaluate(scope, words));
  const Value& value = evaluated.value;
  if (const std::optional<Place>& place = value[0].place;
      place && value.lanes.size() == 1 && !scope.memory().Read(*place, 1))
    return Refusal("there is no memory ", scope.memory().Describe(*place));
  std::vector<Row> rows;
  scope.memory().Show(evaluated.name, value, evaluated.in_hex, rows);
  return ShowRows(rows);
}

Answer PrintEach(Scope& scope, const std::vector<std::string>& names,
                 const std::string& prefix = "") {
  std::vector<Row> rows;
  for (const std::string& name : names) {
    const absl::StatusOr<Evaluated> found = Evaluate(scope, prefix + name);
    if (found.ok()) {
      scope.memory().Show(name, found->value, false, rows);
    } else {
      rows.push_back({name, "unknown", {"?"}, std::string(found.status().message())});
    }
  }
  return ShowRows(rows);
}

Reply PrintLocals(Session& session, const std::string& /*words*/) {
  Scope scope = session.MakeScope();
  return PrintEach(scope, scope.LocalNames());
}

Reply PrintRegisters(Session& session, const std::string& words) {
  if (words != "scalar" && words != "vector") return Refusal("usage: registers scalar|vector");
  if (session.playback.FindWave(session.wave()) == nullptr) return Refusal("no wave is running");
  const EntryState& state = session.subject.dispatch.state;
  std::vector<std::string> names;
  const auto add = [&](const char* file, unsigned count) {
    for (unsigned i = 0; i < count; ++i) names.push_back(absl::StrCat(file, i));
  };
  if (words == "scalar") {
    names = {"exec", "vcc", "scc", "m0", "mode"};
    add("s", 106);
  } else {
    add("v", state.vector_registers);
    add("a", state.accumulation_registers);
  }
  Scope scope = session.MakeScope();
  return PrintEach(scope, names, "$");
}

Reply Help(Session& session, const std::string& words);

struct Command {
  const char* name;
  const char* alias;
  const char* form;  // Of the words after it.
  const char* help;
  Reply (*run)(Session&, const std::string& words);
};

template <auto kMove>
Reply Move(Session& session, const std::string& /*words*/) {
  return Halted(session, (session.*kMove)());
}

template <auto kView>
Reply View(Session& session, const std::string& /*words*/) {
  return kView(session);
}

constexpr auto kCommands = std::to_array<Command>({
    {"break", "b", "FILE:LINE|KERNEL|FUNCTION|OFFSET [group X[,Y,Z]] [wave N]", "Stop there",
     Break},
    {"watch", "", "PLACE [group X[,Y,Z]] [wave N]", "Stop after a store to global memory or LDS",
     Watch},
    {"breakpoints", "", "", "List both kinds", ListTriggers},
    {"delete", "d", "[N]", "Remove one, or all", Delete},
    {"run", "r", "", "Run from the start", Move<&Session::Restart>},
    {"continue", "c", "", "Go on", Move<&Session::Continue>},
    {"step", "s", "[N]", "Run the wave to its next line", Step<Stepping::kLine>},
    {"next", "n", "[N]", "The same, over calls", Step<Stepping::kLineOverCalls>},
    {"stepi", "si", "[N]", "Run one instruction of the wave", Step<Stepping::kInstruction>},
    {"finish", "", "", "Run the wave out of its function", Step<Stepping::kFunction>},
    {"back", "", "[N|line|instruction|break]", "Undo the last step, or go back so far", Back},
    {"who", "", "PLACE", "Find the instruction that last wrote there", Who},
    {"print", "p", "EXPRESSION[@COUNT] [TYPE] [hex]",
     "Show a variable, a register or memory, for every lane", Print},
    {"locals", "", "", "Show the frame's variables", PrintLocals},
    {"registers", "", "scalar|vector", "Show those registers", PrintRegisters},
    {"waves", "", "", "List the resident waves", View<ShowWaves>},
    {"wave", "", "N [group X[,Y,Z]]", "Look at that wave", SelectWave},
    {"where", "bt", "", "List the wave's frames", View<ShowStack>},
    {"frame", "f", "N", "Look at that frame", SelectFrame},
    {"list", "l", "", "Show the source around it", View<ShowSource>},
    {"disasm", "", "", "Show its next instructions", View<ShowInstructions>},
    {"help", "h", "", "Show this", Help},
});

Reply Help(Session& /*session*/, const std::string& /*words*/) {
  Answer answer;
  for (const Command& command : kCommands)
    absl::StrAppendFormat(&answer.text, "%s %s\n    %s\n", command.name, command.form,
                          command.help);
  answer.text +=
      "quit\nAn EXPRESSION or a PLACE is as in C, or v0, s[2:3], arg0, lds:OFFSET or 0xADDRESS.\nA "
      "TYPE is one of " +
      ElementTypeNames() + ".\n";
  return answer;
}

}  // namespace

absl::StatusOr<Answer> Execute(Session& session, const std::string& line) {
  constexpr std::array kStates = {"ready", "stopped", "faulted", "ended"};
  std::string spaced = line;
  std::ranges::replace_if(spaced, llvm::isSpace, ' ');
  const auto [name, words] = llvm::StringRef(spaced).trim().split(' ');
  const auto* command = std::ranges::find_if(kCommands, [&](const Command& each) {
    return name == each.name || (!name.empty() && name == each.alias);
  });
  if (command == kCommands.end())
    return Refusal("there is no command '", name.str(), "'; 'help' lists them");
  const llvm::StringRef form = command->form;
  if (words.empty() ? !form.empty() && !form.starts_with("[") : form.empty())
    return Refusal("usage: ", command->name, " ", command->form);
  WAVEJIT_ASSIGN_OR_RETURN(Answer answer, command->run(session, words.trim().str()));
  answer.data["state"] = kStates[session.playback.state()];
  answer.data["wave_instructions"] = session.playback.now().time;
  return answer;
}

}  // namespace wavejit::debug
