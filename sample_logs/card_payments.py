"""Card payments by customers with habits of their own, a few of whose accounts are taken over."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from .simulation import NORMAL, Case, Event, around, local_moment, private_hour, weighted

_CUSTOMERS = 140
_TAKEOVERS = 12
_DAYS = 120
# Category -> how often it is used, a typical amount, and the share that is bought online.
_CATEGORIES = {
    "Groceries": (30, 28, 0.05),
    "Restaurants": (16, 24, 0.2),
    "Transport": (14, 11, 0.3),
    "Fuel": (9, 55, 0),
    "Clothing": (8, 60, 0.5),
    "Home": (6, 45, 0.4),
    "Electronics": (3, 130, 0.7),
    "Travel": (2, 210, 0.9),
    "Gift cards": (1, 35, 0.8),
}
_RESOLD_EASILY = {"Electronics": 4, "Gift cards": 3, "Clothing": 2, "Travel": 1}
_ABROAD = ("BE", "DE", "ES", "FR", "GB", "IT", "US")


@dataclass(frozen=True)
class _Customer:
    name: str
    spending: float  # against the typical customer
    categories: dict[str, float]


def simulate(random: Random) -> list[Case]:
    numbers = random.sample(range(10_000, 100_000), _CUSTOMERS)
    customers = [_customer(random, number) for number in numbers]
    payments = [payment for customer in customers for payment in _own_payments(random, customer)]
    for victim in random.sample(customers, _TAKEOVERS):
        payments += _takeover(random, victim)
    return payments


def _customer(random: Random, number: int) -> _Customer:
    tastes = {name: around(random, use) for name, (use, _, _) in _CATEGORIES.items()}
    return _Customer(f"C{number}", around(random, 1, spread=0.45), tastes)


def _own_payments(random: Random, customer: _Customer) -> Iterator[Case]:
    leaves, destination = (
        random.randrange(3 * _DAYS),
        random.choice(_ABROAD),
    )  # one in three travels
    for _ in range(20 + round(around(random, 45, spread=0.5))):
        day, category = random.randrange(_DAYS), weighted(random, customer.categories)
        _, typical, online_share = _CATEGORIES[category]
        hour = private_hour(random)
        online = random.random() < online_share or (hour < 6 and category != "Fuel")
        country = destination if leaves <= day < leaves + 10 else "NL"
        if online and random.random() < 0.15:
            country = random.choice(_ABROAD)
        amount = around(random, typical * customer.spending, spread=0.55)
        yield _payment(NORMAL, customer, local_moment(day, hour), amount, category, online, country)


def _takeover(random: Random, victim: _Customer) -> Iterator[Case]:
    """A burst of online purchases, often after a small one that tests the card."""
    time = local_moment(random.randrange(30, _DAYS - 2), random.uniform(0, 24))
    country = random.choice(("NL", "NL", *_ABROAD))
    amounts = [around(random, 190 * victim.spending) for _ in range(random.randint(3, 6))]
    if random.random() < 0.5:
        amounts.insert(0, random.uniform(1, 3))
    for amount in amounts:
        category = weighted(random, _RESOLD_EASILY)
        yield _payment("account_takeover", victim, time, amount, category, True, country)
        time += timedelta(minutes=around(random, 25, spread=1))


def _payment(
    kind: str,
    customer: _Customer,
    time: datetime,
    amount: float,
    category: str,
    online: bool,
    country: str,
) -> Case:
    cells = {
        "Customer": customer.name,
        "Amount": f"{amount:.2f}",
        "Category": category,
        "Channel": "Online" if online else "In store",
        "Country": country,
    }
    return Case(kind, events=[Event(time, cells)])
