"""The command line: a thin layer over the Python calls."""

import gc
import io
import signal
import sys
from contextlib import suppress

from gdanim.cli.commands import main
from gdanim.interrupts import FROM_TERMINAL, Interrupted, interruptible


def run() -> None:
    """The `gdanim` program, with what only the owner of a whole process may do."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # collecting while matplotlib loads would slow it by a tenth
    try:
        with interruptible(signal.SIGTERM, *FROM_TERMINAL):
            main(prog_name="gdanim")
    except Interrupted as interruption:
        with suppress(OSError):  # the terminal may be gone
            print("\nInterrupted. No file was left half written.", file=sys.stderr)
        sys.exit(interruption.status)
    except OSError as error:  # such as standard output on a full disk
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()  # the collections at exit would add a seventh to a small figure's time
