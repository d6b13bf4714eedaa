"""Reads DataFrames and arrays into a Table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gdanim.data.amounts import proven_marks
from gdanim.data.table import Column, MarkEvidence, Table
from gdanim.errors import GdanimError
from gdanim.phrases import plain


def read_frame(frame: pd.DataFrame) -> Table:
    row_numbers = np.arange(len(frame)) + 1
    columns = [
        Column(plain(name), position, cells_of(own), row_numbers, own.dtype == "category")
        for position, (name, own) in enumerate(frame.items(), 1)
    ]
    texts = [column.sample for column in columns if column.cells.dtype.kind == "O"]
    return Table(columns, MarkEvidence(proven_marks(zip(*texts, strict=True))))


def read_arrays(x: Any, y: Any) -> Table:
    """The predictors, and then the response."""
    try:
        predictors, response = pd.DataFrame(x), pd.DataFrame(y)
    except (ValueError, TypeError) as error:
        raise GdanimError("without a dataset, x and y must be arrays of values") from error
    if len(predictors) != len(response) or response.shape[1] != 1 or predictors.empty:
        raise GdanimError(
            f"x and y need one row for each observation, but their shapes are "
            f"{predictors.shape} and {response.shape}"
        )
    is_labelled = hasattr(x, "iloc") and hasattr(y, "iloc")
    if is_labelled and not x.index.equals(y.index) and x.index.isin(y.index).all():
        raise GdanimError("x and y have the same index in different orders. Sort both, or neither")
    columns = [*read_frame(predictors).columns, *read_frame(response).columns]
    count = predictors.shape[1]
    names = ["x", "y"] if count == 1 else [*(f"x{number + 1}" for number in range(count)), "y"]
    return Table(
        [
            replace(own, name=name if own.name.isdecimal() else own.name, position=position)
            for position, (own, name) in enumerate(zip(columns, names, strict=True), 1)
        ]
    )


def cells_of(column: "pd.Series[Any]") -> NDArray[Any]:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    if column.dtype.kind == "M":
        return pd.DatetimeIndex(column).tz_localize(None).to_numpy()
    if column.dtype.kind == "b" and not column.hasnans:
        return column.to_numpy(bool)
    if column.dtype.kind in "iuf":
        return column.to_numpy(float, na_value=np.nan)
    return np.where(column.isna(), np.array(None), column.astype(object))
