import csv
from pathlib import Path


def history(cli, options):
    cli(f"fit {options} --iterations 2 --history steps.csv")
    with Path("steps.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_only_a_file_with_accents_gets_the_mark_that_excel_needs(cli):
    history(cli, "--dataset mtcars")
    assert Path("steps.csv").read_bytes().startswith(b"run,iteration,loss,intercept,wt\n")
    Path("data.csv").write_text("Größe,y\n1,2\n2,5\n4,6\n", encoding="utf-8")
    assert "Größe" in history(cli, "--dataset data.csv")[0]
    assert Path("steps.csv").read_bytes().startswith(b"\xef\xbb\xbfrun,")


def test_runs_with_different_parameters_share_one_table(cli):
    first, *_, last = history(cli, "--dataset sine --degree 1 --degree 3")
    assert len(first) == 7
    assert [bool(cell) for cell in first.values()] == [True] * 5 + [False] * 2
    assert all(last.values())
