"""The error for data that can be read in more than one way."""

from collections.abc import Mapping
from typing import Any

from gdanim.errors import GdanimError
from gdanim.spelling import option


def several_readings(subject: str, setting: str, meanings: Mapping[Any, str]) -> GdanimError:
    """`meanings` tells what the subject would be under each value of the setting."""
    choices = ", or ".join(f"{option(setting, value)} for {own}" for value, own in meanings.items())
    return GdanimError(f"{subject} can be read in more than one way. Give {choices}")
