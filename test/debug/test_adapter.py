"""`wavejit debug --dap`, with the client of the package dap-python, which checks each message."""

import os
import select
import subprocess

import dap
import numpy as np
import pytest
from cli.command import wavejit
from dap.base import ErrorResponse
from dap.events import ExitedEvent, InitializedEvent, OutputEvent, StoppedEvent
from dap.handler import Handler

from bench.harness.paths import WAVEJIT

from .support import MIRROR, MIRROR_WORDS, MIRRORED, number_of

BODILESS = {
    "launch",
    "configurationDone",
    "next",
    "stepIn",
    "stepOut",
    "stepBack",
    "reverseContinue",
    "pause",
    "disconnect",
}


class KeepingHandler(Handler):
    """The package takes an empty body for a whole response, and refuses it."""

    def handle_response(self, response):
        is_empty = response.success and response.command in BODILESS
        self.responses[response.request_seq] = (
            response if is_empty else super().handle_response(response)
        )


class Editor:
    def __init__(self, *words):
        words = [WAVEJIT, "debug", "--dap", *map(str, words)]
        self.process = subprocess.Popen(
            words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self.client = dap.Client("wavejit")
        self.client.handler = KeepingHandler(self.client)
        self.responses = self.client.handler.responses = {}
        self.events = []
        assert self.await_response(1).supportsStepBack
        self.await_event(InitializedEvent)

    def pump(self):
        self.process.stdin.write(self.client.send())
        assert select.select([self.process.stdout], [], [], 60)[0]
        data = os.read(self.process.stdout.fileno(), 1 << 16)
        assert data
        self.events += filter(None, self.client.receive(data))

    def await_response(self, number):
        while number not in self.responses:
            self.pump()
        return self.responses[number]

    def await_event(self, kind):
        while not (found := [event for event in self.events if isinstance(event, kind)]):
            self.pump()
        self.events.remove(found[0])
        return found[0]

    def ask(self, request, **arguments):
        return self.await_response(self.client.send_request(request, arguments))

    def move(self, request, **arguments):
        assert not isinstance(self.ask(request, **arguments), ErrorResponse)
        return self.await_event(StoppedEvent)

    def frames(self, thread):
        return self.ask("stackTrace", threadId=thread).stackFrames

    def variables(self, reference):
        return {
            each.name: each
            for each in self.ask("variables", variablesReference=reference).variables
        }

    def close(self):
        self.ask("disconnect")
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0


def test_a_session_in_an_editor():
    editor = Editor(*MIRROR_WORDS)
    editor.ask("launch")
    wanted = [{"line": number_of("calls"), "condition": "group 1"}, {"line": 999}]
    good, bad = editor.ask(
        "setBreakpoints", source={"path": str(MIRROR)}, breakpoints=wanted
    ).breakpoints
    assert good.verified and not bad.verified and "999" in bad.message
    stop = editor.move("configurationDone")
    assert stop.reason == "breakpoint"
    threads = editor.ask("threads").threads
    assert [thread.name for thread in threads] == [f"wave {i} group 1,0,0" for i in range(4)]

    frame = editor.frames(threads[2].id)[-1]
    local, _, vector = editor.ask("scopes", frameId=frame.id).scopes
    i = editor.variables(local.variablesReference)["i"]
    assert i.value.split() == [str(n) for n in range(192, 224)]
    assert editor.variables(i.variablesReference)["[5]"].value == "197"
    assert len(editor.variables(vector.variablesReference)["v0"].value.split()) == 32

    for request, lines in [
        ("stepIn", ["doubles", "calls"]),
        ("stepOut", ["calls"]),
        ("next", ["stores"]),
        ("stepBack", ["calls"]),
    ]:
        assert editor.move(request, threadId=stop.threadId).reason == "step"
        frames = editor.frames(stop.threadId)
        assert [frame.line for frame in frames] == [number_of(line) for line in lines]
    assert frames[0].source.path == str(MIRROR)
    assert editor.ask("evaluate", expression="out[3]", frameId=frames[0].id).result == str(
        MIRRORED[3]
    )
    assert "lane 3 wrote" in editor.ask("evaluate", expression="who out[3]", context="repl").result
    assert "'nothing'" in editor.ask("evaluate", expression="nothing").message
    assert isinstance(editor.ask("stackTrace", threadId=77), ErrorResponse)
    assert isinstance(editor.ask("modules"), ErrorResponse)

    editor.ask("setBreakpoints", source={"path": str(MIRROR)}, breakpoints=[])
    place = editor.ask("dataBreakpointInfo", name="out[170]").dataId
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": place}])
    stop = editor.move("continue", threadId=stop.threadId)
    assert (stop.reason, stop.threadId) == ("data breakpoint", threads[1].id)
    editor.ask("continue", threadId=stop.threadId)
    assert editor.await_event(ExitedEvent).exitCode == 0
    editor.close()
    assert list(np.load("out.npy")[:200]) == list(MIRRORED)


def start(kernel, count):
    editor = Editor(
        MIRROR,
        "--kernel",
        kernel,
        "--groups",
        1,
        "--block",
        2,
        "--arg",
        f"out:i32:{count}:o",
        "--arg",
        "i32:1",
    )
    editor.ask("configurationDone")
    editor.ask("launch")
    return editor


def test_a_running_kernel_answers_and_pauses():
    editor = start("spins", 2)
    (thread,) = editor.ask("threads").threads
    assert editor.events == []
    assert editor.move("pause", threadId=thread.id).reason == "pause"
    editor.ask("continue", threadId=thread.id)
    editor.close()


def test_faults_and_printed_text():
    editor = start("mirror", 2)
    stop = editor.await_event(StoppedEvent)
    assert stop.reason == "exception" and "out-of-bounds" in stop.text
    editor.ask("continue", threadId=stop.threadId)
    assert editor.await_event(ExitedEvent).exitCode == 1
    editor.close()
    editor = start("prints", 1)
    assert editor.await_event(OutputEvent).output == "item 0\nitem 1\n"
    editor.close()


@pytest.mark.parametrize(
    "text", [b"run\n", b"Content-Length: 9\r\n\r\n{}", b"Content-Length: 2\r\n\r\n[]"]
)
def test_input_of_another_kind(text):
    assert "--dap" in wavejit("debug", "--dap", *MIRROR_WORDS, input=text, status=2).stderr
