"""The type of each keyword of the Python calls, for type checkers and editors.

Defaults, checks and help stay with the declared settings; a test holds this file to those.
"""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, TypeVar

from gdanim.arrays import Floats


class DataFrame(Protocol):
    """A pandas DataFrame, told by its shape so that pandas needn't load."""

    @property
    def columns(self) -> Any: ...
    @property
    def iloc(self) -> Any: ...


_T = TypeVar("_T")
Compared: TypeAlias = _T | Iterable[_T | None]  # one value, or one for each run

File: TypeAlias = str | PathLike[str]
Function: TypeAlias = Callable[[Floats], Any]
Rate: TypeAlias = float | Literal["slow", "optimal", "oscillating", "diverging"]
Start: TypeAlias = float | str | Iterable[float]
BatchSize: TypeAlias = int | Literal["full"]


class _Data(TypedDict, total=False):
    x: str | int | Iterable[Any] | None
    y: str | int | Iterable[Any] | None
    sheet: str | int | None
    sep: str | None
    decimal: str | None
    encoding: str | None


class _Model(TypedDict, total=False):
    scale: str
    model: str
    degree: int
    loss: str


class _Models(TypedDict, total=False):
    scale: Compared[str]
    model: str
    degree: int
    loss: str


class _Record(TypedDict, total=False):
    at: int | str | Iterable[int] | None
    seed: int
    label: str


class MinimizeKeywords(_Record, total=False):
    lr: Rate | None
    iterations: int
    tol: float | None
    init: Start | None
    optimizer: str
    momentum: float | None
    rho: float | None
    beta1: float | None
    beta2: float | None
    eps: float | None
    decay: float


class _Methods(TypedDict, total=False):
    lr: Compared[Rate] | None
    iterations: int
    tol: float | None
    init: Compared[Start] | None
    seed: int
    optimizer: Compared[str]
    momentum: float | None
    rho: float | None
    beta1: float | None
    beta2: float | None
    eps: float | None
    batch_size: Compared[BatchSize]
    decay: float
    at: int | str | Iterable[int] | None
    label: str | Iterable[str]


class FitKeywords(_Data, _Model, MinimizeKeywords, total=False):
    function: str | None
    batch_size: BatchSize


class CompareKeywords(_Data, _Models, _Methods, total=False):
    function: str | Function | None


class ReplayKeywords(_Data, _Model, _Record, total=False):
    function: str | Function | None


class FigureKeywords(TypedDict, total=False):
    view: str | Iterable[str] | None
    facet: bool
    residuals: bool
    parameters: str | Iterable[str] | None
    units: str
    size: str | tuple[int, int] | list[int] | None
    frames: int
    fps: int
    pause: float
    strip: bool
    theme: File
    lang: str
    notation: str
    title: str
    xlabel: str
    ylabel: str


class RenderKeywords(CompareKeywords, FigureKeywords, total=False):
    output: File | Sequence[File]
