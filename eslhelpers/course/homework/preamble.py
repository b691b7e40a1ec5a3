"""Run in each kernel before the notebook, with the notebook's namespace as `student`."""

import sys
from typing import Any

_BATCH = 10**6


def _carry_on(*_: object, **__: object) -> None:
    """Stands in for whatever would stop the notebook or wait for a person."""


def _send_in_batches(stream: Any) -> None:
    # The kernel buffers by time, so a fast flood would fill the memory before it was noticed.
    write, unsent = stream.write, 0

    def write_batch(text: str) -> int:
        nonlocal unsent
        for start in range(0, len(text), _BATCH):
            part = text[start : start + _BATCH]
            write(part)
            unsent += len(part)
            if unsent >= _BATCH:
                stream.flush()
                unsent = 0
        return len(text)

    stream.write = write_batch


if __name__ == "__main__":
    # "1" is an answer that int() and float() accept.
    globals()["student"].update(input=lambda prompt="": "1", exit=_carry_on, quit=_carry_on)
    vars(sys).update(exit=_carry_on, breakpointhook=_carry_on)
    _send_in_batches(sys.stdout)
    _send_in_batches(sys.stderr)
