"""One file a model: a zip of JSON, arrays and tables, which can make nothing but a model."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import IO

from ...errors import InputError
from ..ranking import Ranking
from .codec import decode, encode
from .saved_model import ModelCard, SavedModel
from .training import TrainingLog

FORMAT_VERSION = 2
SUFFIX = ".ctmodel"
MAX_BYTES = 1_000_000_000  # unpacked
MAX_PARTS = 100_000
CONFIDENTIAL = (
    "A model file holds case ids, names, amounts and identifiers from the log that it learned "
    "from. Keep it as confidential as the log."
)

_CARD, _BODY = "casetrail-model.json", "model.json"
_MAX_CARD_BYTES = 10_000

File = str | PathLike[str] | IO[bytes]


def save_model(
    ranking: Ranking, file: File, *, name: str = "", threshold: float | None = None
) -> None:
    """Write the model behind a ranking. The file holds names and values from the log."""
    saved = SavedModel.of(ranking, name=name[:200], threshold=threshold)
    tree, parts = encode((saved.model, saved.training))
    card = json.dumps({"format": FORMAT_VERSION, "card": asdict(saved.card)})
    members = {_CARD: card.encode(), _BODY: json.dumps(tree).encode(), **parts}
    _check_size(len(members), sum(map(len, members.values())), "Fit it on fewer cases.")
    with zipfile.ZipFile(file, "w") as archive:
        for member, content in members.items():
            archive.writestr(zipfile.ZipInfo(member), content, zipfile.ZIP_DEFLATED, 1)


def load_model(file: File) -> SavedModel:
    """A model from `save_model`. No code in the file is run."""
    with _opened(file) as archive:
        card = _card(archive)

        def read(member: str) -> bytes:
            content = archive.read(member)
            if member.endswith(".sklearn"):  # itself a zip, which is saved unpacked
                with zipfile.ZipFile(BytesIO(content)) as inner:
                    if sum(part.file_size for part in inner.infolist()) > len(content):
                        raise ValueError("packed twice")
            return content

        model, training = decode(json.loads(archive.read(_BODY)), read)
        if not isinstance(training, TrainingLog) or not callable(model.score):
            raise TypeError("not a model")
        return SavedModel(card, model, training)


def read_card(file: File) -> ModelCard:
    with _opened(file) as archive:
        return _card(archive)


@contextmanager
def _opened(file: File) -> Iterator[zipfile.ZipFile]:
    if isinstance(file, str | PathLike) and not Path(file).is_file():
        raise InputError(f"The model file {file} was not found. Check the path.")
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            _check_size(len(members), sum(m.file_size for m in members), "It was not opened.")
            yield archive
    except InputError:
        raise
    except Exception as error:  # five libraries read its parts, each with errors of its own
        raise InputError(
            "The file is not a Casetrail model, or it is damaged. Copy it again, or save the "
            "model again."
        ) from error


def _card(archive: zipfile.ZipFile) -> ModelCard:
    with archive.open(_CARD) as member:
        head = json.loads(member.read(_MAX_CARD_BYTES))
    if head["format"] > FORMAT_VERSION:
        raise InputError(
            f"This model was saved by a newer Casetrail, in format {head['format']}; this one "
            f"reads up to format {FORMAT_VERSION}. Update Casetrail to use it."
        )
    card = ModelCard(**head["card"])
    str(card)  # fails on an unknown method or a bad date
    if not isinstance(card.name, str) or not isinstance(card.threshold, float | int | None):
        raise TypeError("not a card")
    return card


def _check_size(parts: int, size: int, remedy: str) -> None:
    if size > MAX_BYTES or parts > MAX_PARTS:
        raise InputError(
            f"The model is larger than the limit of {MAX_BYTES / 1e6:,.0f} MB unpacked or "
            f"{MAX_PARTS:,} parts. {remedy}"
        )
