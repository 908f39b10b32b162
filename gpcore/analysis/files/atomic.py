"""Writing a whole file or none of it."""

import os
import uuid
from pathlib import Path


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """An earlier file at `path` survives any failure. `mode` is as for `os.open`."""
    partial = path.parent / f".{uuid.uuid4().hex}.partial"
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        if partial.exists():
            partial.unlink()
