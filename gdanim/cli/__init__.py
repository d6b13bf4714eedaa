"""The command line: a thin layer over the Python calls."""

import gc
import io
import signal
import sys

from gdanim.cli.commands import main
from gdanim.interrupts import Interrupted, interruptible


def run() -> None:
    """The `gdanim` program, with what only the owner of a whole process may do."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Importing matplotlib makes many objects and no garbage; collecting is a tenth of the time.
    gc.set_threshold(200_000)
    try:
        with interruptible(signal.SIGINT, signal.SIGTERM):
            main(prog_name="gdanim")
    except Interrupted as interruption:
        print("\nInterrupted. No file was left half written.", file=sys.stderr)
        sys.exit(interruption.status)
    except OSError as error:  # such as standard output on a full disk
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()  # spares the last collection too
