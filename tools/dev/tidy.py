"""Runs clang-tidy on the given files, joining those that compile alike into one unit.

For each unit, clang-tidy spends seconds on a map of all the declarations in LLVM's headers, and a
tenth of that on our code. Joined files must not define the same private name.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def _units(files: list[str]) -> list[list[str]]:
    targets: dict[Path, str] = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        # The flags, and the start of the object's path, which names the CMake target.
        targets.setdefault(Path(entry["file"]), entry["command"].rpartition(".dir/")[0])
    units = defaultdict(list)
    for file in files:
        path = Path(file).resolve()
        units[(path.parent, targets[path]) if path in targets else file].append(str(path))
    return sorted(units.values(), key=len, reverse=True)


def main() -> None:
    program, *files = sys.argv[1:]

    def passes(unit: list[str]) -> bool:
        extra = ["-fno-caret-diagnostics", "-Wno-pragma-once-outside-header"]
        extra += [f"-include{file}" for file in unit[:-1]]
        arguments = [f"--extra-arg={each}" for each in extra]
        command = [program, "-p", "build", "--quiet", *arguments, unit[-1]]
        return subprocess.run(command, check=False).returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit(not all(list(pool.map(passes, _units(files)))))


if __name__ == "__main__":
    main()
