"""The `gdanim` program."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress

from gdanim.interrupts import FROM_TERMINAL, Interrupted, interruptible
from gdanim.startup import without_collecting


def run() -> None:
    """The command line, with what only the owner of a whole process may do."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Between its calls, numpy's linear algebra would keep busy the cores that the encoders need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    gc.set_threshold(100_000)  # a figure makes little garbage, and pandas loads many objects
    try:
        with interruptible(signal.SIGTERM, *FROM_TERMINAL):
            with without_collecting():
                from gdanim.cli import main
            main(prog_name="gdanim")
    except Interrupted as interruption:
        with suppress(OSError):  # the terminal may be gone
            print("\nInterrupted. No file was left half written.", file=sys.stderr)
        sys.exit(interruption.status)
    except OSError as error:  # such as standard output on a full disk
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()  # the collections at exit would add a seventh to a small figure's time


if __name__ == "__main__":
    run()
