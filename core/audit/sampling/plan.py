"""Everything that decides a sample, apart from the log."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...errors import InputError, not_found
from .sizes import attribute_size, monetary_size

Method = Literal["monetary", "attribute"]
METHOD_NAMES: dict[Method, str] = {"monetary": "Monetary unit", "attribute": "Attribute"}
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True, kw_only=True)
class SamplePlan:
    """`SamplePlan(**asdict(plan))` gives the plan back, also by way of JSON."""

    method: Method = "monetary"
    risk: float = 0.05  # of accepting a population whose error is above the tolerable
    tolerable: float = 0.05  # a share of the population's amount, or of its cases
    expected: float = 0.0
    seed: int = 0
    currency: str | None = None  # None: the only one, or for an attribute sample all of them
    key_items: tuple[str, ...] = ()  # case ids

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise not_found("sampling method", str(self.method), get_args(Method))
        for name, share in (("risk", self.risk), ("tolerable error", self.tolerable)):
            if not 0 < share < 1:
                raise InputError(f"The {name} is a fraction between 0 and 1: write 0.05 for 5%.")
        if self.risk > 0.5:
            raise InputError(
                "The risk is the chance of a wrong acceptance, at most 0.5. For 95% confidence, "
                "write 0.05."
            )
        if not 0 <= self.expected < self.tolerable:
            raise InputError(
                "The expected error must be at least 0 and below the tolerable error, or no "
                "sample could accept the population. Change one of them."
            )
        if not 0 <= self.seed <= LARGEST_SEED:
            raise InputError(f"The seed is a whole number from 0 to {LARGEST_SEED:,}.")
        object.__setattr__(self, "key_items", tuple(sorted(set(map(str, self.key_items)))))

    def __str__(self) -> str:
        shares = {"risk": self.risk, "tolerable": self.tolerable, "expected": self.expected}
        terms = ", ".join(f"{share * 100:g}% {name}" for name, share in shares.items())
        currency = f" in {self.currency}" if self.currency else ""
        return f"{METHOD_NAMES[self.method]} sample{currency}: {terms}, seed {self.seed}"

    @property
    def size(self) -> int:
        """The planned size, as the audit tables give it. Key items come on top."""
        size = monetary_size if self.method == "monetary" else attribute_size
        return size(risk=self.risk, tolerable=self.tolerable, expected=self.expected)
