"""However a table is written, it gives its own numbers or an error, never other numbers."""

import csv
import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import read

import gdanim

SCRAPS = [
    *',;\t "\n\n\r.-e#$%(',
    *("x", "y", "1", "2", "30", "1,5", "1.234", "NA", "inf", "sep=", "é", "TRUE", "1/2/2020"),
]
scraps = st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join)


@given(st.binary(max_size=40) | scraps | st.builds("x,y\n1,2\n{}\n3,7\n".format, scraps))
def test_any_bytes_give_finite_data_or_a_message(content):
    with suppress(gdanim.GdanimError):
        data = read(content)
        assert np.isfinite(data.x).all()
        assert np.isfinite(data.y).all()


@given(
    st.integers(0, 10**6),
    st.sampled_from(
        [(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", "."), (" ", "."), (" ", ",")]
    ),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from(["%.1f", "%.2f", "%.5f", "%.3e"]),
    st.booleans(),
)
def test_what_pandas_writes_is_read_back(seed, marks, line_end, encoding, digits, header):
    values = np.random.default_rng(seed).normal(size=(9, 2)) * [30, 4000]
    how = {"sep": marks[0], "decimal": marks[1], "lineterminator": line_end, "float_format": digits}
    text = pd.DataFrame(values, columns=["é", "ü"]).to_csv(index=False, header=header, **how)
    data = read(text.encode(encoding))
    assert np.c_[data.x, data.y].tolist() == np.char.mod(digits, values).astype(float).tolist()


def written_table(seed):
    """A random table in a random dialect: its text, its numbers, and the settings that say all."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    separator, mark = pick(*",;\t| "), pick(*".,")
    # A separator vouches for its usual mark, so nothing could tell 1.250 from 1250 in its files.
    may_group = (separator, mark) not in ((",", ","), (";", "."))
    grouper = pick("", "'", *[{".": ",", ",": "."}[mark]] * 2 * may_group)
    count = pick(4, 7, 30)

    def column():
        digits, units = pick(0, 0, 1, 2, 3), pick("{}", "{}", "{}", "€{}", "{} €", "{}%")
        values = (random.normal(pick(0, 4), 1, count) * pick(3, 250, 9000)).round(digits)
        marks = str.maketrans({".": mark, ",": grouper})
        texts = [units.format(f"{abs(value):,.{digits}f}".translate(marks)) for value in values]
        negative = pick("-{}", "({})")
        return values, [
            negative.format(t) if v < 0 else t for v, t in zip(values, texts, strict=True)
        ]

    (x, x_texts), (y, y_texts) = column(), column()
    label = pick(None, "Plot {}", "#{}x", "a, b; {}", "2020-01-{}")
    labels = [[label.format(row + 1)] if label else [] for row in range(count)]
    rows = [[*own, *cells] for own, *cells in zip(labels, x_texts, y_texts, strict=True)]
    names = pick(None, ["size", "cost"], ["floor area", "cost, net"], ["2022", "2023"])
    above = pick("", "", "Results\n\n", "# From 3 surveys, 2020\n#\n")
    file = io.StringIO()
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    writer = csv.writer(
        file, delimiter=separator, quoting=quoting, lineterminator=pick("\n", "\r\n")
    )
    writer.writerows([["site"] * bool(label) + names, *rows] if names else rows)
    positions = {"x": 1 + bool(label), "y": 2 + bool(label)}
    header = above.count("\n") + 1 if names else "none"
    told = {"sep": separator, "decimal": mark, "header": header}
    return above + file.getvalue(), np.c_[x, y].tolist(), positions, told


@pytest.mark.parametrize("seeds", [range(start, start + 100) for start in (0, 100, 200)], ids=str)
def test_a_table_in_any_dialect_gives_its_numbers_or_asks(seeds):
    asked = 0
    for seed in seeds:
        text, numbers, positions, told = written_table(seed)
        try:
            data = read(text, **positions)
        except gdanim.GdanimError:
            asked += 1
            data = read(text, **positions, **told)
        assert np.c_[data.x, data.y].tolist() == numbers, text
    assert asked < 0.3 * len(seeds)
