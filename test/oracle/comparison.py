"""Compares one step of wavejit with the pseudocode, lane by lane."""

import numpy as np

from . import floats
from .evaluator import program
from .floats import FORMATS
from .form import EXEC
from .manual import text_of
from .run import MODE, PC, SCC, Run
from .syntax import UnreadableError
from .values import UnspecifiedError


def evaluate(form, state, lane, amendments):
    """The lane's run, and whether its result is left open."""
    run, local = Run(form, state, lane), {}
    run.unrounded = any(each.entry.unrounded for each in amendments)
    run.flushes = any(each.entry.flushes for each in amendments)
    text = form.instruction.text
    for each in amendments:
        text = text_of(form.instruction.generation, each.like) if each.like else text
    # So that a destination that the text leaves alone is compared too.
    if form.destination:
        form.destination.write(run, form.destination.read(run))
    try:
        for each in amendments:
            each.before(run, local)
        program(text)(run, local)
        for each in amendments:
            each.after(run, local)
        is_open = any(each.open_if(run, local).n for each in amendments)
    except UnspecifiedError:
        is_open = True
    return run, is_open


def is_close(run, format, wanted, got, ulps):
    a, b = format.decode(wanted), format.decode(got)
    if floats.is_nan(a) or floats.is_nan(b):
        return (
            floats.is_nan(a) and floats.is_nan(b) and (bool(got & format.quiet) or not run.quiets)
        )
    if not ulps:
        return False
    if a == b or abs(wanted - got) <= ulps:
        return True
    # A sum is as uncertain as its largest term.
    spacing = max(map(format.spacing_exponent, run.addends), default=None)
    return spacing is not None and abs(a - b) <= ulps * floats.power_of_two(spacing)


def agrees_loosely(run, after, places, ulps):
    format = FORMATS[run.form.instruction.operands["vdst"].element] if ulps else run.nan_format
    if format is None or any(place[0] == "WAVE" for place in places):
        return False
    if format.width == 64:
        places = {(*place[:-1], place[-1] & ~1) for place in places}
    actual, width = Run(run.form, after, run.lane), max(format.width, 32)
    for *file, index in places:
        place = (*file, index * 4 if file == ["MEM"] else index)
        wanted, got = run.load(place, width).n, actual.load(place, width).n
        for low in range(0, width, format.width):
            a, b = (n >> low & 2 * format.sign - 1 for n in (wanted, got))
            if a != b and not is_close(run, format, a, b, ulps):
                return False
    return True


def mask_bit(state, register, lane):
    return state["SGPR"].item(register + lane // 32) >> lane % 32 & 1


def agrees(run, after, amendments):
    if any(mask_bit(after, mask, run.lane) != bit for mask, bit in run.mask_bits.items()):
        return False
    places = [place for place, n in run.written.items() if after[place[0]].item(place[1:]) != n]
    ulps = max((each.entry.ulps for each in amendments), default=0)
    return not places or agrees_loosely(run, after, places, ulps)


def name_of(place):
    names = {SCC: "scc", MODE: "mode", PC: "pc"}
    formats = {"VGPR": "v{2} of lane {1}", "SGPR": "s{1}", "MEM": "dword {1}", "WAVE": "pc_hi"}
    return names.get(place) or formats[place[0]].format(*place)


def describe(run, after):
    form, before = run.form, Run(run.form, run.state, run.lane)
    inputs = [
        f"{register.file[0].lower()}{register.number}={register.read(before).n:#x}"
        for register, _ in form.inputs
    ]
    inputs += [f"{name_of(place)}={before.word(place):#x}" for place in (SCC, MODE)]
    results = [
        f"{name_of(place)} is {got:#x}, not {n:#x} (was {before.word(place):#x})"
        for place, n in run.written.items()
        if (got := after[place[0]].item(place[1:])) != n
    ]
    results += [
        f"its bit of s{mask} is not {bit}"
        for mask, bit in run.mask_bits.items()
        if mask_bit(after, mask, run.lane) != bit
    ]
    return f"lane {run.lane}: {' '.join(inputs)}: {'; '.join(results[:4])}"


def stray_writes(form, before, after, runs):
    """Nothing else may change, but a mask has zeros for the inactive lanes."""
    wanted = {file: words.copy() for file, words in before.items()}
    for run in runs:
        for place in run.written:
            wanted[place[0]][place[1:]] = after[place[0]][place[1:]]
    if PC not in runs[0].written:
        wanted["WAVE"][PC[1] :].view(np.uint64)[0] += 4 * len(form.words)
    for mask in runs[0].mask_bits:
        count = form.wave_size // 32
        wanted["SGPR"][mask:][:count] = after["SGPR"][mask:][:count] & before["SGPR"][EXEC:][:count]
    return [
        f"{name_of((file, *index))} is {after[file][index]:#x}, not {words[index]:#x}"
        for file, words in wanted.items()
        if not np.array_equal(words, after[file])
        for index in map(tuple, np.argwhere(words != after[file]).tolist())
    ]


def compare(form, before, step, amendments, needed):
    """Gives the number of results compared, and a line for each that differs.

    Adds to `needed` each entry without which some lane would differ.
    """
    active = [lane for lane in range(form.wave_size) if mask_bit(before, EXEC, lane)]
    lanes = active if form.is_per_lane else [0]
    results = [evaluate(form, before, lane, amendments) for lane in lanes]
    after = step(form, before)
    settled = [run for run, is_open in results if not is_open]
    lines = [describe(run, after) for run in settled if not agrees(run, after, amendments)]
    for each in amendments:
        others = [other for other in amendments if other is not each]
        if each.entry not in needed and any(differs(run, after, others) for run, _ in results):
            needed.add(each.entry)
    return len(settled), lines or stray_writes(form, before, after, [run for run, _ in results])


def differs(run, after, amendments):
    try:
        other, is_open = evaluate(run.form, run.state, run.lane, amendments)
    except UnreadableError:
        return True
    return not is_open and not agrees(other, after, amendments)
