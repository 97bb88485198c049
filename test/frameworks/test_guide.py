"""The guide's Python runs as it is printed."""

import re
from pathlib import Path

GUIDE = Path(__file__).parents[2] / "docs" / "guide.md"


def test_padding_the_tile_removes_bank_conflicts(capsys):
    exec("\n".join(re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)), {})
    plain, padded = map(int, re.findall(r"(\d+) bank conflicts", capsys.readouterr().out))
    assert plain > padded
