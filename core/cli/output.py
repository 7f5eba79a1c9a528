"""Where commands write: results to standard output or a file, notices to standard error."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from ..errors import InputError

# Names from a log must not reach the terminal as control codes.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
inputs: set[Path] = set()  # the files that this run reads


def say(text: str) -> None:
    print(_CONTROL.sub("\ufffd", text))


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def notice(text: str | None) -> None:
    if text:
        print(_CONTROL.sub("\ufffd", text), file=sys.stderr)


@contextmanager
def output_file(path: Path | None) -> Iterator[IO[bytes]]:
    """A file that replaces `path` only once it is whole. `None` or `-` is standard output."""
    if path is None or str(path) == "-":
        try:
            yield sys.stdout.buffer
        except OSError as error:
            if "Broken pipe" not in str(error):  # as after `| head`; Polars drops the error number
                raise
            os._exit(0)
        return
    if path.resolve() in inputs:
        raise InputError(f"{path} is the file being read. Choose another name for the output.")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        with NamedTemporaryFile(dir=target.parent, prefix=".casetrail-", delete=False) as file:
            try:
                yield file.file
                file.close()
                if target.exists():
                    shutil.copymode(target, file.name)
                Path(file.name).replace(target)
            finally:
                Path(file.name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
