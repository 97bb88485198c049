"""Runs every instruction of a generation against its pseudocode."""

import re
import zlib
from random import Random

import numpy as np
import wavejit

from . import inputs, manual
from .comparison import compare
from .differences import NOT_COMPARED, amendments
from .form import Form
from .run import DX10_CLAMP, IEEE, KEEP_DENORMALS
from .stepper import Stepper
from .syntax import UnreadableError

# For each form. A step of a scalar or cross-lane instruction gives one result.
LANES, STEPS = 128, 32
HAS_MORE_FORMS = re.compile(r"SIMM|OPSEL|NEG\b|S[01]\.[iu]16")


def random_mode(random, generation):
    """RDNA4 has no IEEE or DX10_CLAMP bit."""
    flags = 0 if generation == "rdna4" else DX10_CLAMP | IEEE * int(random.integers(2))
    return KEEP_DENORMALS | flags | int(random.integers(16))


class Sweep:
    def __init__(self, generation):
        self.generation = generation
        self.compared, self.needed = set(), set()
        self.results = 0
        # By mnemonic.
        self.failures = {}

    def run(self, seed, only=".*"):
        """Each instruction has its own random numbers, so `only` does not change them."""
        forms = {32: [], 64: []}
        for instruction in manual.instructions(self.generation):
            if re.fullmatch(only, instruction.name):
                key = zlib.crc32(f"{instruction.name} {instruction.encoding}".encode())
                size = 64 if self.generation == "cdna" or (key + seed) % 2 else 32
                random = Random(f"{key} {seed}")
                count = 3 if HAS_MORE_FORMS.search(instruction.text) else 1
                forms[size] += [Form(instruction, size, random) for _ in range(count)]
        for size, some in forms.items():
            if some:
                stepper = Stepper(self.generation, size, some, np.random.default_rng(seed))
                for form in some:
                    self.check(stepper, form, seed)

    def check(self, stepper, form, seed):
        name = form.instruction.name
        excuses = [entry for entry in NOT_COMPARED if entry.match(form.instruction)]
        try:
            results, lines = self.trials(stepper, form, np.random.default_rng([seed, *form.words]))
        except (UnreadableError, IndexError, wavejit.Fault) as error:
            results, lines = 0, [f"cannot be compared: {error}"]
        if excuses:
            self.needed.update(excuses)
            results, lines = 0, [] if lines else ["agrees, but is listed under not_compared"]
        if results:
            self.compared.add(name)
            self.results += results
        if lines:
            title = f"{stepper.text(form)} (wave{form.wave_size}, seed {seed}): {len(lines)} differ"
            self.failures.setdefault(name, "\n  ".join([title, *lines[:8]]))

    def trials(self, stepper, form, random):
        changes, size = amendments(form.instruction), form.wave_size
        is_uniform = all(register.file == "SGPR" for register, _ in form.inputs)
        steps = LANES // size if form.is_per_lane else STEPS if is_uniform else 4
        width = 1 if is_uniform else size
        rows = inputs.operand_rows(random, form, steps * width)
        # Each MODE may cost a compilation.
        modes = [random_mode(random, self.generation) & ~0xF, random_mode(random, self.generation)]
        total, lines = 0, []
        for i in range(steps):
            state = stepper.blank_state(form, random.integers(2), modes[i % 2])
            inputs.fill(random, form, state, [each[i * width :][:width] for each in rows], i == 0)
            results, more = compare(form, state, stepper.step, changes, self.needed)
            total, lines = total + results, lines + more
        return total, lines
