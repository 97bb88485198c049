import pytest
import wavejit

from .support import run_bug


def suppressed(tmp_path, text, status):
    (tmp_path / "known").write_bytes(text.encode())
    flags = ["--check", "race", "--suppress", tmp_path / "known"]
    return run_bug("no_barrier", *flags, groups=1, status=status)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("check=race", 0),
        ("\ufeff# known\r\n\r\ncheck=wait\r\n\tkernel=barrier check=race  # why\r\n", 0),
        ("check=wait kernel=barrier", 3),
        ("kernel=other\n# check=race", 3),
        ("", 3),
    ],
)
def test_a_rule_needs_all_its_words(text, status, tmp_path):
    assert bool(suppressed(tmp_path, text, status)[1]["findings"]) == (status == 3)


def test_a_line_matches_whole(tmp_path):
    (finding,) = suppressed(tmp_path, "", 3)[1]["findings"]
    line = "bugs.cl:" + finding["accesses"][0]["source"].split("bugs.cl:")[1]
    suppressed(tmp_path, f"line={line}", 0)
    for other in (line[1:], f"{line}0"):
        suppressed(tmp_path, f"line={other}", 3)


@pytest.mark.parametrize(
    "rule", ["check=racy", "race", "kernel=", "line=bugs.cl", "check=race check=wait"]
)
def test_a_mistake_names_its_line(rule, tmp_path):
    (tmp_path / "known").write_text(f"# first\n{rule}\n")
    with pytest.raises(wavejit.Error, match=f"known:2: '{rule.split()[-1]}'"):
        wavejit.Checker("race", suppress=tmp_path / "known")
