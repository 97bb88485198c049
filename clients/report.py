"""The table of results, and the list of cases that did not pass."""

from dataclasses import dataclass, field
from pathlib import Path

from bench.figure import Table
from clients.suite import Verdict

_STATUSES = ("passed", "failed", "skipped")
_CAUSE_LENGTH = 300


@dataclass
class Row:
    """One client on one target."""

    client: str
    target: str
    log: Path
    verdicts: list[tuple[str, Verdict]] = field(default_factory=list)
    seconds: float = 0

    def count(self, status: str) -> int:
        return sum(verdict.status == status for _, verdict in self.verdicts)

    @property
    def is_good(self) -> bool:
        # A client that finds no GPU may skip every case.
        return self.count("failed") == 0 and self.count("passed") > 0

    def summary(self) -> str:
        return ", ".join(f"{self.count(status)} {status}" for status in _STATUSES)


def _details(row: Row) -> list[str]:
    lines = []
    for status in ("skipped", "failed"):
        for case, verdict in row.verdicts:
            if verdict.status == status:
                cause = " ".join(verdict.cause.split())[:_CAUSE_LENGTH]
                lines += [f"  {status}: {case}", f"    {cause}"]
    if not row.is_good and not row.count("failed"):
        lines.append("  no case passed")
    return [f"{row.client} on {row.target}, in {row.log}", *lines, ""] if lines else []


def report(rows: list[Row]) -> str:
    cells: list[list[str | float]] = [
        [row.client, row.target, *(str(row.count(s)) for s in _STATUSES), f"{row.seconds:.0f}"]
        for row in rows
    ]
    cells.append(["all", "", *(str(sum(row.count(s) for row in rows)) for s in _STATUSES), ""])
    table = Table("Cases", ["client", "target", *_STATUSES, "seconds"], cells)
    return "\n".join([*(line for row in rows for line in _details(row)), str(table)])
