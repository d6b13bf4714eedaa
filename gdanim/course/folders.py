"""Where a course file may read and write. It may come from someone else."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from gdanim.errors import GdanimError, explaining
from gdanim.export.files import real
from gdanim.spelling import option


@dataclass(frozen=True)
class Folders:
    home: Path  # the course file's; the names of inputs are relative to it
    output: Path
    readable: tuple[Path, ...]

    @classmethod
    def of(cls, course: Path, output_dir: Path | None, data_dirs: Iterable[Path]) -> Self:
        home = real(course.parent)
        with explaining("read", home):
            repositories = [
                folder for folder in (home, *home.parents) if (folder / ".git").exists()
            ]
        readable = map(real, [home, Path(), *repositories[:1], *data_dirs])
        return cls(course.parent, output_dir or course.parent, tuple(readable))

    def to_read(self, name: Path) -> Path:
        path = self.home / name
        if not any(map(real(path).is_relative_to, self.readable)):
            raise GdanimError(
                f"{name} leads to {real(path)}, outside the course's folder, its git repository "
                f"and the working folder. To allow it, give {option('data_dir', real(path).parent)}"
            )
        return path

    def to_write(self, name: Path) -> Path:
        path = self.output / name
        if not real(path).is_relative_to(real(self.output)):
            raise GdanimError(
                f"{name} is outside the folder {self.output}. "
                f"{option('output_dir')} chooses another"
            )
        with explaining("write", path):
            if path.is_symlink():
                raise GdanimError(
                    f"{path} is a link to {path.readlink()}, which a build won't overwrite. "
                    "Remove the link"
                )
        return path

    def relative(self, output: Path) -> str:
        return Path(os.path.relpath(output, self.output)).as_posix()
