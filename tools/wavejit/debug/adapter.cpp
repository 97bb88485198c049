// The Debug Adapter Protocol's requests, as commands. Each wave is a thread.
#include <deque>
#include <filesystem>
#include <map>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "llvm/ADT/StringExtras.h"
#include "tools/wavejit/debug/channel.h"
#include "tools/wavejit/debug/front_end.h"
#include "tools/wavejit/errors.h"
#include "tools/wavejit/json.h"

namespace wavejit::cli {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using Body = absl::StatusOr<Object>;

std::string TextOf(const Object& object, const char* key) {
  return object.getString(key).value_or("").str();
}
int64_t NumberOf(const Object& object, const char* key) {
  return object.getInteger(key).value_or(0);
}

Object ObjectOf(const Object& object, const char* key) {
  const Object* found = object.getObject(key);
  return found == nullptr ? Object() : *found;
}

std::vector<Object> ObjectsOf(const Object& object, const char* key) {
  std::vector<Object> objects;
  const Array* array = object.getArray(key);
  for (size_t i = 0; array != nullptr && i < array->size(); ++i) {
    if (const Object* each = (*array)[i].getAsObject()) objects.push_back(*each);
  }
  return objects;
}

// The words that select a wave.
std::string SelectorOf(const Object& wave) {
  std::vector<int64_t> group;
  for (const llvm::json::Value& id : *wave.getArray("workgroup"))
    group.push_back(id.getAsInteger().value_or(0));
  return absl::StrCat("wave ", NumberOf(wave, "wave"), " group ", absl::StrJoin(group, ","));
}

std::vector<std::string> ValuesOf(const Object& row) {
  std::vector<std::string> values;
  for (const llvm::json::Value& value : *row.getArray("values"))
    values.push_back(value.getAsString().value_or("").str());
  return values;
}

class Adapter {
 public:
  explicit Adapter(Console& console) : console_(console) {}

  absl::Status Serve() {
    while (!is_over_) {
      if (waiting_.empty() && !resumes_) Receive();
      if (waiting_.empty()) {
        if (std::exchange(resumes_, false)) Move("continue");
        if (is_closed_ && waiting_.empty()) break;
        continue;
      }
      const Object request = std::move(waiting_.front());
      waiting_.pop_front();
      Respond(request);
    }
    return status_;
  }

 private:
  // What an editor has been given a number for, until the kernel moves.
  struct Reference {
    std::string wave;
    int64_t frame = 0;
    std::string command;              // That gives its rows, or else
    std::vector<std::string> values;  // its lanes.
  };

  void Receive() {
    absl::StatusOr<std::optional<Object>> message = channel_.Receive();
    status_.Update(message.status());
    std::optional<Object> request = std::move(message).value_or(std::nullopt);
    is_closed_ = !request;
    if (request) waiting_.push_back(*std::move(request));
  }

  void Tell(const char* event, Object body = {}) {
    channel_.Send(Object{{"type", "event"}, {"event", event}, {"body", std::move(body)}});
  }
  void Say(const char* category, const std::string& text) {
    if (!text.empty()) Tell("output", Object{{"category", category}, {"output", AsUtf8(text)}});
  }

  void Respond(const Object& request) {
    const std::string command = TextOf(request, "command");
    Body body = Handle(command, ObjectOf(request, "arguments"));
    Object response{{"type", "response"},
                    {"request_seq", NumberOf(request, "seq")},
                    {"command", command},
                    {"success", body.ok()}};
    if (!body.ok()) {
      const std::string message = AsUtf8(std::string(body.status().message()));
      response["message"] = message;
      body = Object{
          {"error",
           Object{{"id", 1}, {"format", "{text}"}, {"variables", Object{{"text", message}}}}}};
    }
    response["body"] = *std::move(body);
    channel_.Send(std::move(response));
    if (const std::function<void()> next = std::exchange(after_response_, nullptr)) next();
  }

  absl::StatusOr<Reply> Ask(const std::string& command) {
    return console_.Execute(command, nullptr);
  }

  int64_t ThreadOf(const Object& wave) {
    const auto [entry, is_new] = thread_ids_.try_emplace(SelectorOf(wave), threads_.size() + 1);
    if (is_new) threads_.push_back(entry->first);
    return entry->second;
  }

  absl::StatusOr<std::string> FindThread(const Object& arguments) const {
    const auto index = static_cast<size_t>(NumberOf(arguments, "threadId") - 1);
    if (index >= threads_.size()) return BadInput("there is no such thread");
    return threads_[index];
  }

  int64_t Refer(Reference reference) {
    references_.push_back(std::move(reference));
    return std::ssize(references_);
  }

  // Selects its wave and its frame.
  absl::StatusOr<Reference> Follow(int64_t number) {
    if (number < 1 || number > std::ssize(references_))
      return BadInput("that frame or variable is gone");
    Reference reference = references_[number - 1];
    if (reference.wave.empty()) return reference;
    WAVEJIT_RETURN_IF_ERROR(Ask(reference.wave).status());
    WAVEJIT_RETURN_IF_ERROR(Ask(absl::StrCat("frame ", reference.frame)).status());
    return reference;
  }

  // Any request interrupts a kernel that runs freely, which then goes on unless it was to stop.
  bool Interrupts(bool runs_freely) {
    while (!is_closed_ && channel_.HasInput()) Receive();
    const auto stops = [](const Object& request) {
      return llvm::is_contained({"pause", "disconnect", "terminate"}, TextOf(request, "command"));
    };
    is_pausing_ = is_closed_ || llvm::any_of(waiting_, stops);
    return is_pausing_ || (runs_freely && !waiting_.empty());
  }

  void Move(const std::string& command, const char* reason = nullptr) {
    const bool runs_freely = command == "run" || command == "continue";
    const absl::StatusOr<Reply> reply =
        console_.Execute(command, [&] { return Interrupts(runs_freely); });
    if (reply.ok()) return Announce(*reply, reason);
    Say("console", absl::StrCat(reply.status().message(), "\n"));
    if (has_faulted_ && command == "continue") return End(1);
    Tell("stopped",
         Object{{"reason", "step"}, {"threadId", stopped_thread_}, {"allThreadsStopped", true}});
  }

  void End(int status) {
    Tell("exited", Object{{"exitCode", status}});
    Tell("terminated");
  }

  void Announce(const Reply& reply, const char* given_reason) {
    static const std::map<std::string, std::string> kReasons = {{"step", "step"},
                                                                {"wave end", "step"},
                                                                {"breakpoint", "breakpoint"},
                                                                {"watchpoint", "data breakpoint"},
                                                                {"finding", "exception"},
                                                                {"fault", "exception"},
                                                                {"interrupt", "pause"}};
    Say("stdout", console_.TakePrinted());
    references_.clear();
    const std::string reason = TextOf(reply.data, "reason");
    has_faulted_ = reason == "fault";
    resumes_ = reason == "interrupt" && !is_pausing_;
    if (resumes_) return;
    cause_ = TextOf(reply.data, "cause");
    Say("console", reason == "end" ? reply.text : cause_);
    if (reason == "end") return End(0);
    stopped_thread_ = ThreadOf(ObjectOf(reply.data, "wave"));
    Object body{{"reason", given_reason != nullptr ? given_reason : kReasons.at(reason)},
                {"threadId", stopped_thread_},
                {"allThreadsStopped", true}};
    if (!cause_.empty()) body["text"] = cause_;
    Tell("stopped", std::move(body));
  }

  // The kernel starts after both `launch` and `configurationDone`, in either order.
  Body Prepare(bool& is_done) {
    const bool is_last = !std::exchange(is_done, true) && is_launched_ && is_configured_;
    if (is_last)
      after_response_ = [this] { stops_on_entry_ ? Move("stepi", "entry") : Move("run"); };
    return Object();
  }

  Body Resume(const std::string& command, const Object& arguments) {
    if (command != "continue" && command != "run" && command != "back break") {
      WAVEJIT_ASSIGN_OR_RETURN(const std::string wave, FindThread(arguments));
      WAVEJIT_RETURN_IF_ERROR(Ask(wave).status());
    }
    after_response_ = [this, command] { Move(command); };
    return command == "continue" ? Object{{"allThreadsContinued", true}} : Object();
  }

  // Replaces those that the last such request set. A condition is as in "group 1 wave 0".
  Body SetTriggers(const std::string& key, const Object& arguments,
                   const std::function<std::string(const Object&)>& command_for) {
    for (const int64_t number : std::exchange(triggers_[key], {}))
      Ask(absl::StrCat("delete ", number)).IgnoreError();
    Array results;
    for (const Object& wanted : ObjectsOf(arguments, "breakpoints")) {
      const absl::StatusOr<Reply> reply =
          Ask(command_for(wanted) + " " + TextOf(wanted, "condition"));
      Object result{{"verified", reply.ok()}};
      if (reply.ok()) {
        result["id"] = triggers_[key].emplace_back(NumberOf(reply->data, "number"));
        if (const int64_t line = NumberOf(reply->data, "line"); line != 0)
          result["line"] = line - line_shift_;
      } else {
        result["id"] = --refused_;  // Some clients need one.
        result["message"] = AsUtf8(std::string(reply.status().message()));
      }
      results.push_back(std::move(result));
    }
    return Object{{"breakpoints", std::move(results)}};
  }

  Body Threads() {
    WAVEJIT_ASSIGN_OR_RETURN(const Reply reply, Ask("waves"));
    Array threads;
    for (const Object& wave : ObjectsOf(reply.data, "waves")) {
      if (TextOf(wave, "state") != "ended")
        threads.push_back(Object{{"id", ThreadOf(wave)}, {"name", SelectorOf(wave)}});
    }
    return Object{{"threads", std::move(threads)}};
  }

  Body StackTrace(const Object& arguments) {
    WAVEJIT_ASSIGN_OR_RETURN(const std::string wave, FindThread(arguments));
    WAVEJIT_RETURN_IF_ERROR(Ask(wave).status());
    WAVEJIT_ASSIGN_OR_RETURN(const Reply reply, Ask("where"));
    const std::vector<Object> all = ObjectsOf(reply.data, "frames");
    const int64_t levels = NumberOf(arguments, "levels");
    Array frames;
    for (size_t i = NumberOf(arguments, "startFrame");
         i < all.size() && (levels == 0 || std::ssize(frames) < levels); ++i) {
      const std::string path = TextOf(all[i], "path");
      Object frame{{"id", Refer({wave, static_cast<int64_t>(i)})},
                   {"name", TextOf(all[i], "function")},
                   {"line", 0},
                   {"column", 0}};
      if (path.empty()) {
        frame["name"] = absl::StrFormat("%s%+#x: %s", TextOf(all[i], "function"),
                                        NumberOf(all[i], "offset"), TextOf(all[i], "instruction"));
      } else {
        frame["source"] =
            Object{{"name", std::filesystem::path(path).filename().string()}, {"path", path}};
        frame["line"] = NumberOf(all[i], "line") - line_shift_;
        frame["column"] = 1;
      }
      frames.push_back(std::move(frame));
    }
    return Object{{"stackFrames", std::move(frames)}, {"totalFrames", all.size()}};
  }

  Body Scopes(const Object& arguments) {
    WAVEJIT_ASSIGN_OR_RETURN(Reference frame, Follow(NumberOf(arguments, "frameId")));
    Array scopes;
    for (const auto& [name, command] : {std::pair{"Locals", "locals"},
                                        {"Scalar registers", "registers scalar"},
                                        {"Vector registers", "registers vector"}}) {
      frame.command = command;
      scopes.push_back(Object{{"name", name},
                              {"presentationHint", scopes.empty() ? "locals" : "registers"},
                              {"variablesReference", Refer(frame)},
                              {"expensive", false}});
    }
    return Object{{"scopes", std::move(scopes)}};
  }

  Object VariableOf(const Object& row, const char* value_key) {
    const std::vector<std::string> values = ValuesOf(row);
    const std::string note = TextOf(row, "note");
    return Object{{value_key, absl::StrJoin(values, " ") + (note.empty() ? "" : " (" + note + ")")},
                  {"type", TextOf(row, "type")},
                  {"variablesReference", values.size() > 1 ? Refer({.values = values}) : 0}};
  }

  Body Variables(const Object& arguments) {
    WAVEJIT_ASSIGN_OR_RETURN(const Reference reference,
                             Follow(NumberOf(arguments, "variablesReference")));
    Array variables;
    for (const std::string& value : reference.values)
      variables.push_back(Object{{"name", absl::StrCat("[", variables.size(), "]")},
                                 {"value", value},
                                 {"variablesReference", 0}});
    if (!reference.command.empty()) {
      WAVEJIT_ASSIGN_OR_RETURN(const Reply reply, Ask(reference.command));
      for (const Object& row : ObjectsOf(reply.data, "rows")) {
        Object variable = VariableOf(row, "value");
        variable["name"] = variable["evaluateName"] = TextOf(row, "name");
        variables.push_back(std::move(variable));
      }
    }
    return Object{{"variables", std::move(variables)}};
  }

  // In the console, what is no expression is a command.
  Body Evaluate(const Object& arguments) {
    if (const int64_t frame = NumberOf(arguments, "frameId"); frame != 0)
      WAVEJIT_RETURN_IF_ERROR(Follow(frame).status());
    const std::string text = TextOf(arguments, "expression");
    absl::StatusOr<Reply> reply = Ask("print " + text);
    if (!reply.ok() && TextOf(arguments, "context") == "repl") {
      absl::StatusOr<Reply> other = console_.Execute(text, [&] { return Interrupts(false); });
      reply = other.ok() ? std::move(other)
                         : BadInput(reply.status().message(),
                                    "; as a command: ", other.status().message());
    }
    WAVEJIT_RETURN_IF_ERROR(reply.status());
    if (reply->data.getString("reason"))
      after_response_ = [this, moved = *reply] { Announce(moved, nullptr); };
    const std::vector<Object> rows = ObjectsOf(reply->data, "rows");
    if (rows.size() == 1) return VariableOf(rows[0], "result");
    return Object{{"result", AsUtf8(llvm::StringRef(reply->text).rtrim().str())},
                  {"variablesReference", 0}};
  }

  Body DescribeWatch(const Object& arguments) {
    const std::string place = TextOf(arguments, "name");
    const absl::StatusOr<Reply> reply = Ask("watch " + place);
    if (!reply.ok())
      return Object{{"dataId", nullptr},
                    {"description", AsUtf8(std::string(reply.status().message()))}};
    WAVEJIT_RETURN_IF_ERROR(Ask(absl::StrCat("delete ", NumberOf(reply->data, "number"))).status());
    return Object{{"dataId", place}, {"description", place}, {"accessTypes", Array{"write"}}};
  }

  Body Initialize(const Object& arguments) {
    line_shift_ = arguments.getBoolean("linesStartAt1").value_or(true) ? 0 : 1;
    after_response_ = [this] { Tell("initialized"); };
    Object capabilities;
    for (const char* name :
         {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints",
          "DataBreakpoints", "StepBack", "SteppingGranularity", "EvaluateForHovers",
          "ExceptionInfoRequest", "RestartRequest", "TerminateRequest"})
      capabilities[std::string("supports") + name] = true;
    return capabilities;
  }

  Body Handle(const std::string& request, const Object& arguments) {
    const bool by_instruction = TextOf(arguments, "granularity") == "instruction";
    const std::map<std::string, std::string> moves = {
        {"continue", "continue"},
        {"restart", "run"},
        {"reverseContinue", "back break"},
        {"stepOut", "finish"},
        {"next", by_instruction ? "stepi" : "next"},
        {"stepIn", by_instruction ? "stepi" : "step"},
        {"stepBack", by_instruction ? "back instruction" : "back"}};
    if (moves.contains(request)) return Resume(moves.at(request), arguments);
    if (request == "initialize") return Initialize(arguments);
    if (request == "launch" || request == "attach") {
      stops_on_entry_ = arguments.getBoolean("stopOnEntry").value_or(false);
      return Prepare(is_launched_);
    }
    if (request == "configurationDone") return Prepare(is_configured_);
    if (request == "setBreakpoints") {
      const std::string path = TextOf(ObjectOf(arguments, "source"), "path");
      return SetTriggers("in " + path, arguments, [&](const Object& each) {
        return absl::StrCat("break ", path, ":", NumberOf(each, "line") + line_shift_);
      });
    }
    if (request == "setFunctionBreakpoints")
      return SetTriggers(request, arguments,
                         [](const Object& each) { return "break " + TextOf(each, "name"); });
    if (request == "setDataBreakpoints")
      return SetTriggers(request, arguments,
                         [](const Object& each) { return "watch " + TextOf(each, "dataId"); });
    if (request == "dataBreakpointInfo") return DescribeWatch(arguments);
    if (request == "threads") return Threads();
    if (request == "stackTrace") return StackTrace(arguments);
    if (request == "scopes") return Scopes(arguments);
    if (request == "variables") return Variables(arguments);
    if (request == "evaluate") return Evaluate(arguments);
    if (request == "exceptionInfo")
      return Object{{"exceptionId", has_faulted_ ? "fault" : "finding"},
                    {"description", cause_},
                    {"breakMode", "always"}};
    if (request == "terminate") after_response_ = [this] { Tell("terminated"); };
    if (request == "pause" && std::exchange(resumes_, false))
      after_response_ = [this] { Move("stepi", "pause"); };
    is_over_ = request == "disconnect";
    // Faults and findings always stop the kernel.
    if (llvm::is_contained({"setExceptionBreakpoints", "pause", "terminate", "disconnect"},
                           request))
      return Object();
    return BadInput("the request '", request, "' is not supported");
  }

  Console& console_;
  Channel channel_;
  absl::Status status_;
  std::deque<Object> waiting_;
  std::function<void()> after_response_;
  bool is_launched_ = false;
  bool is_configured_ = false;
  bool stops_on_entry_ = false;
  bool is_pausing_ = false;
  bool resumes_ = false;  // Once the waiting requests are answered.
  bool has_faulted_ = false;
  bool is_closed_ = false;
  bool is_over_ = false;
  int64_t line_shift_ = 0;
  int64_t refused_ = 0;
  int64_t stopped_thread_ = 0;
  std::string cause_;
  std::vector<std::string> threads_;
  std::map<std::string, int64_t> thread_ids_;
  std::vector<Reference> references_;
  std::map<std::string, std::vector<int64_t>> triggers_;
};

}  // namespace

absl::Status ServeAdapter(Console& console) { return Adapter(console).Serve(); }

}  // namespace wavejit::cli
