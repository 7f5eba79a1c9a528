"""Download buttons that never serve an older file."""

from collections.abc import Callable
from hashlib import sha256
from io import BytesIO
from pathlib import PurePath

import polars as pl
import streamlit as st

from core.writing.csv_file import write_csv

FORMULA_HELP = "Text that a spreadsheet would run as a formula gets a leading apostrophe."


def download(
    label: str, make: Callable[[], bytes], file_name: str, *, inputs: object, help: str = ""
) -> None:
    """A button that calls `make` when clicked.

    `inputs` is everything that decides the content, with a `repr` that shows it all. Streamlit
    tells large files apart by their name and a partial hash, so its digest goes into the name.
    """
    name = PurePath(file_name)
    digest = sha256(repr(inputs).encode()).hexdigest()[:8]
    st.download_button(
        label,
        data=make,
        file_name=f"{name.stem}-{digest}{name.suffix}",
        key=f"download {file_name} {digest}",
        on_click="ignore",
        icon=":material/download:",
        help=help or None,
    )


def download_csv(
    label: str, make: Callable[[], pl.DataFrame], file_name: str, *, inputs: object
) -> None:
    def content() -> bytes:
        file = BytesIO()
        write_csv(make(), file)
        return file.getvalue()

    download(label, content, file_name, inputs=inputs, help=FORMULA_HELP)
