"""Applications for a bank account in an app, a few of them made with other people's identities."""

from datetime import timedelta
from random import Random

from .simulation import (
    NORMAL,
    Case,
    Event,
    around,
    in_office_hours,
    local_moment,
    private_hour,
    weighted,
)

_APPLICANTS = {NORMAL: 860, "stolen_identity": 28}
_RINGS = (7, 6, 5, 4, 4)  # how many applications each ring sends from its one device
_DAYS = 330
_CHANNELS = {"Android": 5, "iOS": 4, "Web": 1.5}


def simulate(random: Random) -> list[Case]:
    devices = iter(random.sample(range(0x10000, 0x100000), 2000))
    cases = []
    for kind, count in _APPLICANTS.items():
        for _ in range(count):
            device, day = (next(devices), weighted(random, _CHANNELS)), random.randrange(_DAYS)
            cases.append(_Application(random, kind, device, day).run())
            if kind == NORMAL and random.random() < 0.025:  # a partner uses the same phone
                cases.append(_Application(random, kind, device, day + random.randrange(20)).run())
    for size in _RINGS:
        device, day = (next(devices), weighted(random, _CHANNELS)), random.randrange(_DAYS)
        cases += [
            _Application(random, "device_ring", device, day + random.randrange(12)).run()
            for _ in range(size)
        ]
    return cases


class _Application:
    """One applicant's way through the app, and the bank's checks."""

    def __init__(self, random: Random, kind: str, device: tuple[int, str], day: int) -> None:
        self.random, self.kind = random, kind
        at_night = kind != NORMAL and random.random() < 0.3
        self.now = local_moment(day, random.uniform(0, 5) if at_night else private_hour(random))
        # A ring has filled in the form many times; honest applicants differ widely too.
        self.pace = around(random, 0.45 if kind == "device_ring" else 1, spread=0.4)
        self.case = Case(kind, {"Device": f"D{device[0]:05X}", "Channel": device[1]})

    def run(self) -> Case:
        status = self._decide() if self._apply() else "abandoned"
        self.case.cells |= {"Status": status, "Fraud": str(int(self.kind != NORMAL))}
        return self.case

    def _apply(self) -> bool:
        """False if the applicant gives up."""
        stolen = self.kind == "stolen_identity"
        self._applicant("Start application", seconds=0)
        self._applicant("Enter details", seconds=150)
        while self.random.random() < 0.08:
            self._applicant("Resend code", seconds=70)
        self._applicant("Verify phone", seconds=40)
        if self.random.random() < (0.4 if stolen else 0.04):
            self._applicant("Change address", seconds=60)
        if self.kind == NORMAL and self.random.random() < 0.12:  # goes to look for a passport
            if self.random.random() < 0.4:
                return False
            self.now += timedelta(hours=around(self.random, 9, spread=1))
        self._until_accepted("Upload ID", "Reject ID", failing=0.4 if stolen else 0.12)
        self._until_accepted("Take selfie", "Reject selfie", failing=0.55 if stolen else 0.08)
        self._applicant("Accept terms", seconds=35)
        return True

    def _until_accepted(self, attempt: str, refusal: str, *, failing: float) -> None:
        self._applicant(attempt, seconds=75)
        for _ in range(4):
            if self.random.random() >= failing:
                break
            self._record(refusal, "system", seconds=around(self.random, 6))
            self._applicant(attempt, seconds=60)

    def _decide(self) -> str:
        honest = self.kind == NORMAL
        self._record("Screen applicant", "system", seconds=around(self.random, 20))
        refusals = sum(event.cells["Activity"].startswith("Reject") for event in self.case.events)
        decider, declining = "system", 0.03
        if self.random.random() < 0.08 + 0.25 * refusals:
            decider = f"analyst_{self.random.randint(1, 5):02}"
            declining = 0.1 if honest else 0.6
            due = in_office_hours(self.random, self.now + timedelta(hours=around(self.random, 3)))
            self._record("Manual review", decider, seconds=(due - self.now).total_seconds())
        self._record("Send decision", decider, seconds=around(self.random, 90))
        return "declined" if self.random.random() < declining else "approved"

    def _applicant(self, activity: str, *, seconds: float) -> None:
        self._record(activity, "", seconds=self.pace * around(self.random, seconds, spread=0.5))

    def _record(self, activity: str, performer: str, *, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)
        self.case.events.append(Event(self.now, {"Activity": activity, "Performer": performer}))
