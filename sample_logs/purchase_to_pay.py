"""Purchase orders, from request to payment, with five schemes among honest exceptions."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from .simulation import (
    NORMAL,
    Case,
    Event,
    around,
    in_office_hours,
    local_moment,
    next_at,
    weighted,
)

SECOND_APPROVAL_FROM = 5000
_ORDERS = {
    NORMAL: 1010,
    "self_approval": 6,
    "duplicate_payment": 6,
    "changed_bank_details": 5,
    "skipped_receipt": 6,
}
_SPLITS = (3, 2, 3)  # how many orders each split purchase becomes
_DEPARTMENTS = {"Production": 5, "Logistics": 3, "Facilities": 2, "IT": 2, "Marketing": 1}
# Category -> share of the vendors, and a typical order's amount.
_CATEGORIES = {"Materials": (4, 2400), "Parts": (3, 700), "Office": (2, 220), "Services": (2, 2900)}


@dataclass(frozen=True)
class _Vendor:
    name: str
    category: str
    buyer: str
    delivery_days: float


@dataclass(frozen=True)
class _Request:
    vendor: _Vendor
    department: str
    requester: str
    time: datetime
    amount: float


def simulate(random: Random) -> list[Case]:
    numbers = random.sample(range(1001, 1400), 64)
    vendors = {_vendor(random, number): 1 / rank for rank, number in enumerate(numbers, 4)}
    cases = [
        _Order(random, _request(random, vendors), kind).run()
        for kind, count in _ORDERS.items()
        for _ in range(count)
    ]
    large = {vendor: share for vendor, share in vendors.items() if vendor.category == "Materials"}
    for parts in _SPLITS:
        whole = _request(random, large)
        time = whole.time
        for _ in range(parts):
            amount = SECOND_APPROVAL_FROM * random.uniform(0.9, 0.995)
            part = _Request(whole.vendor, whole.department, whole.requester, time, amount)
            cases.append(_Order(random, part, "split_order").run())
            time = in_office_hours(random, time + timedelta(hours=around(random, 0.6)))
    return cases


def _vendor(random: Random, number: int) -> _Vendor:
    category = weighted(random, {name: share for name, (share, _) in _CATEGORIES.items()})
    return _Vendor(
        f"V{number}", category, _staff(random, "buyer", 6), around(random, 6, spread=0.5)
    )


def _request(random: Random, vendors: dict[_Vendor, float]) -> _Request:
    vendor, department = weighted(random, vendors), weighted(random, _DEPARTMENTS)
    requester = 4 * list(_DEPARTMENTS).index(department) + random.randint(1, 4)
    time = in_office_hours(random, local_moment(random.randrange(290), random.uniform(8, 17)))
    amount = around(random, _CATEGORIES[vendor.category][1], spread=0.9)
    return _Request(vendor, department, f"requester_{requester:02}", time, amount)


def _staff(random: Random, role: str, size: int) -> str:
    return f"{role}_{random.randint(1, size):02}"


class _Order:
    """One order, played from its request to its end."""

    def __init__(self, random: Random, request: _Request, kind: str) -> None:
        self.random, self.request, self.kind = random, request, kind
        self.now = request.time
        self.buyer = request.vendor.buyer if self._happens(0.85) else _staff(random, "buyer", 6)
        self.clerk = _staff(random, "clerk", 5)
        self.case = Case(
            kind,
            {
                "Amount": f"{request.amount:.2f}",
                "Vendor": request.vendor.name,
                "Department": request.department,
                "Category": request.vendor.category,
            },
        )

    def run(self) -> Case:
        self._record("Create request", self.request.requester)
        if self._honestly(0.025):
            self._step("Reject request", self._manager(), hours=10)
            return self.case
        self._step("Create order", self.buyer, hours=5)
        self._approve()
        if self._happens(0.07):
            self._step("Change order", self.buyer, hours=8)
            self._approve()
        self._record("Send order", "system", after=timedelta(minutes=self.random.uniform(1, 15)))
        if self._honestly(0.015):
            self._step("Cancel order", self.buyer, hours=50)
            return self.case
        self._settle()
        return self.case

    def _approve(self) -> None:
        if self.kind == "self_approval":
            self._step("Approve order", self.buyer, hours=0.1)
        else:
            self._step("Approve order", self._manager(), hours=6)
        if self.request.amount >= SECOND_APPROVAL_FROM:
            self._step("Second approval", _staff(self.random, "controller", 2), hours=12)

    def _settle(self) -> None:
        invoice = str(self.random.randrange(100_000, 1_000_000))
        invoice_first = self._honestly(0.1)
        if not invoice_first and self.kind != "skipped_receipt":
            self._receive()
        self._step("Record invoice", self.clerk, hours=70, invoice=invoice)
        if invoice_first:
            self._receive()
        if self._happens(0.06):
            self._step("Block invoice", self.clerk, hours=1, invoice=invoice)
            self._step("Release invoice", self.buyer, hours=60, invoice=invoice)
        if self._honestly(0.012):
            self._step("Change bank details", self.clerk, hours=30)
            self._step("Verify bank details", _staff(self.random, "controller", 2), hours=15)
        if self.kind == "changed_bank_details":
            self._step("Change bank details", self.clerk, hours=30)
            self._step("Pay invoice", self.clerk, hours=0.4, invoice=invoice)
        else:
            self._pay(invoice)
        if self._honestly(0.008):
            self._record("Payment returned", "system", after=timedelta(days=2), invoice=invoice)
            self._pay(invoice)
        if self.kind == "duplicate_payment":
            again = invoice + self.random.choice(("", "A", "-1"))
            self._step("Record invoice", self.clerk, hours=200, invoice=again)
            self._pay(again)

    def _receive(self) -> None:
        hours = 24 * self.request.vendor.delivery_days
        if self.request.vendor.category == "Services":
            self._step("Confirm service", self.request.requester, hours=hours)
            return
        self._step("Receive goods", _staff(self.random, "warehouse", 4), hours=hours)
        if self._happens(0.02):
            self._step("Return goods", _staff(self.random, "warehouse", 4), hours=20)
            self._step("Receive goods", _staff(self.random, "warehouse", 4), hours=hours)
        elif self._happens(0.08):  # delivered in two parts
            self._step("Receive goods", _staff(self.random, "warehouse", 4), hours=60)

    def _pay(self, invoice: str) -> None:
        if self._happens(0.03):  # an urgent payment, made by hand
            self._step(
                "Pay invoice", _staff(self.random, "treasurer", 2), hours=20, invoice=invoice
            )
            return
        run = next_at(self.now + timedelta(days=around(self.random, 12, spread=0.4)), 3)
        while run.weekday() not in (1, 4):  # the payment runs, early on Tuesday and Friday
            run = next_at(run, 3)
        wait = run - self.now + timedelta(minutes=self.random.uniform(0, 9))
        self._record("Pay invoice", "batch_payments", after=wait, invoice=invoice)

    def _manager(self) -> str:
        if self._happens(0.08):  # a colleague stands in
            return _staff(self.random, "manager", len(_DEPARTMENTS))
        return f"manager_{list(_DEPARTMENTS).index(self.request.department) + 1:02}"

    def _honestly(self, chance: float) -> bool:
        """Whether an exception happens that would undo a scheme, so only in an honest order."""
        return self._happens(chance) and self.kind == NORMAL

    def _happens(self, chance: float) -> bool:
        return self.random.random() < chance

    def _step(self, activity: str, performer: str, *, hours: float, invoice: str = "") -> None:
        due = self.now + timedelta(hours=around(self.random, hours))
        wait = in_office_hours(self.random, due) - self.now
        self._record(activity, performer, after=wait, invoice=invoice)

    def _record(
        self, activity: str, performer: str, *, after: timedelta = timedelta(), invoice: str = ""
    ) -> None:
        self.now += after
        cells = {"Activity": activity, "Performer": performer, "Invoice number": invoice}
        self.case.events.append(Event(self.now, cells))
