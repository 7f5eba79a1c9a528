"""The cases of a segment, as fingerprints of their ids: four characters a case, however long."""

import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..arrays import Mask
from ..case_hashes import Hashes, case_hashes, id_hashes
from ..errors import InputError
from ..formatting import quoted
from ..log import EventLog
from .condition import Condition

MOST_CASES = 230_000  # what a filter file of 1 MB holds
_SPARE_BITS = 22  # an id from another log passes for a member once in four million times


@dataclass(frozen=True)
class InSegment(Condition):
    """Made by `Segmentation.filter`, not by hand."""

    kind = "segment"
    name: str
    bits: int
    members: str

    @classmethod
    def of(cls, name: str, case_ids: pl.Series, log: EventLog) -> "InSegment":
        """The fingerprints are made long enough that no other case of `log` shares one."""
        if len(case_ids) > MOST_CASES:
            raise InputError(
                f"A filter holds at most {MOST_CASES:,} cases, and this segment has "
                f"{len(case_ids):,}. Ask for more segments, or split it by levels."
            )
        own, every = id_hashes(case_ids), case_hashes(log)
        for bits in range(len(own).bit_length() + _SPARE_BITS, 65):
            members = np.unique(own >> np.uint64(64 - bits))
            if np.isin(every >> np.uint64(64 - bits), members).sum() == len(own):
                break
        # The gaps between sorted fingerprints are small, so their high bytes pack away.
        gaps = np.diff(members, prepend=np.uint64(0)).astype("<u8")
        planes = gaps.view(np.uint8).reshape(-1, 8).T.tobytes()
        return cls(name, bits, b64encode(zlib.compress(planes)).decode())

    def validate(self) -> None:
        if self.bits > 64 or not len(self._members):
            raise InputError("This segment's list of cases is empty or damaged. Save it again.")

    def check(self, log: EventLog) -> None:
        if not self.matches(log).any():
            raise InputError(
                f"No case of the segment {quoted(self.name)} is in this log. To find the segment "
                "in another log, save the segments and assign its cases."
            )

    def matches(self, log: EventLog) -> Mask:
        return np.isin(case_hashes(log) >> np.uint64(64 - self.bits), self._members)

    def words(self) -> str:
        # Segments are numbered. Any other name is that of a deviation or a variant.
        noun = "segment" if self.name.replace(".", "").isdigit() else "group"
        return f"is in the {noun} {quoted(self.name)}"

    @cached_property
    def _members(self) -> Hashes:
        unpacker = zlib.decompressobj()
        try:
            planes = unpacker.decompress(b64decode(self.members), 8 * MOST_CASES + 1)
            gaps = np.frombuffer(planes * unpacker.eof, np.uint8).reshape(8, -1)
        except (ValueError, zlib.error):
            return np.empty(0, dtype=np.uint64)
        return np.cumsum(gaps.T.copy().view("<u8"), dtype=np.uint64)
