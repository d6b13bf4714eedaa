"""The type of each keyword of the Python calls, for type checkers and editors.

Defaults, checks and help stay with the declared settings; a test holds this file to those.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, TypeVar

from gdanim.arrays import Floats
from gdanim.descent.optimizers import Optimizer
from gdanim.views.view import View


class DataFrame(Protocol):
    """A pandas DataFrame, told by its shape so that pandas needn't load."""

    @property
    def columns(self) -> Any: ...
    @property
    def iloc(self) -> Any: ...


# Not `type` statements, of which help() would show only the names.
_T = TypeVar("_T")
Compared: TypeAlias = _T | Iterable[_T | None]  # one value, or one for each run

File: TypeAlias = str | PathLike[str]
Function: TypeAlias = Callable[[Floats], Any]
Rate: TypeAlias = (
    float | Literal["slow", "optimal", "oscillating", "diverging", "exact", "backtracking"]
)
Start: TypeAlias = float | str | Iterable[float]
Layers: TypeAlias = int | str | Iterable[int]
Iterations: TypeAlias = int | str | Iterable[int]
BatchSize: TypeAlias = int | Literal["full"]


class _Data(TypedDict, total=False):
    x: str | int | Iterable[Any] | None
    y: str | int | Iterable[Any] | None
    sheet: str | int | None
    header: int | Literal["none"] | None
    sep: str | None
    decimal: str | None
    date_format: str | None
    encoding: str | None
    fix: str | Iterable[str] | Mapping[str, float]


class _Model(TypedDict, total=False):
    model: str | None
    degree: int
    hidden: Layers
    activation: str
    scale: str | None
    loss: str | None
    ridge: float
    lasso: float
    validation: float


class _Models(TypedDict, total=False):
    function: Compared[str | Function] | None
    model: Compared[str] | None
    degree: Compared[int]
    hidden: Compared[Layers]
    activation: Compared[str]
    scale: Compared[str] | None
    loss: Compared[str] | None
    ridge: Compared[float]
    lasso: Compared[float]
    validation: Compared[float]


class _Record(TypedDict, total=False):
    at: Iterations | None
    seed: int
    label: str | None


class MinimizeKeywords(_Record, total=False):
    lr: Rate | None
    iterations: int | None
    tol: float | None
    init: Start | None
    optimizer: str | Optimizer | None
    momentum: float | None
    rho: float | None
    beta1: float | None
    beta2: float | None
    eps: float | None
    armijo: float | None
    shrink: float | None
    decay: float


class _Methods(TypedDict, total=False):
    lr: Compared[Rate] | None
    iterations: Compared[int] | None
    tol: Compared[float] | None
    init: Compared[Start] | None
    optimizer: Compared[str | Optimizer] | None
    momentum: Compared[float] | None
    rho: Compared[float] | None
    beta1: Compared[float] | None
    beta2: Compared[float] | None
    eps: Compared[float] | None
    armijo: Compared[float] | None
    shrink: Compared[float] | None
    decay: Compared[float]
    batch_size: Compared[BatchSize] | None
    epochs: Compared[int] | None
    seed: Compared[int]
    at: Iterations | None
    label: str | Iterable[str] | None


class FitKeywords(_Data, _Model, MinimizeKeywords, total=False):
    function: str | None
    batch_size: BatchSize | None
    epochs: int | None


class CompareKeywords(_Data, _Models, _Methods, total=False):
    pass


class ReplayKeywords(_Data, _Model, _Record, total=False):
    function: str | Function | None


class DrawKeywords(TypedDict, total=False):
    set: str | Iterable[str] | Mapping[str, Any]
    xlabel: str
    ylabel: str
    units: str | None
    residuals: bool
    parameters: str | Iterable[str] | None
    theme: File
    lang: str
    notation: str | Iterable[str]


class FigureKeywords(DrawKeywords, total=False):
    view: str | View | Iterable[str | View] | None
    title: str
    facet: bool
    size: str | tuple[int, int] | list[int] | None
    font_size: float | None
    readout: str | Iterable[str] | None
    frames: int
    fps: int
    pause: float
    no_loop: bool
    still: int | Literal["last"] | None
    strip: bool
    slider: str | Iterable[str] | Mapping[str, str | Iterable[Any] | None]


class RenderKeywords(CompareKeywords, FigureKeywords, total=False):
    output: File | Sequence[File]
