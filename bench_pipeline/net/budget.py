"""What has been spent, by day and run, and the two caps on it.

A request is charged before it is sent, under a lock that all runs of the project share. So runs
side by side cannot pass a cap together, and a run that is killed has not hidden any spending.
"""

import math
import threading
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.errors import ServiceError
from bench_pipeline.net.ledger import Ledger
from bench_pipeline.remedy import remedy

DAYS = 30
_DIGITS = 7
"""Sums are rounded, or three requests of $0.10 would pass a cap of $0.30."""


class Spent(NamedTuple):
    run: float
    in_30_days: float


def dollars(amount: float) -> str:
    """Cents, or as many more digits as it takes for a small amount not to read as free."""
    if amount >= 1 or round(amount, 2) == round(amount, 6):
        return f"${amount:,.2f}"
    return f"${amount:.6f}".rstrip("0")


class Budget:
    def __init__(self, folder: Path, run: str, max_cost: float, max_cost_30_days: float) -> None:
        self._folder, self._run = folder, run
        self.max_cost, self.max_cost_30_days = max_cost, max_cost_30_days
        self._threads = threading.Lock()
        self._today: date | None = None
        self._ledgers: list[Ledger] = []

    def spent(self) -> Spent:
        with self._threads:
            self._todays().catch_up()
            return self._spent()

    def refusal(self, amount: float, spent: Spent | None = None) -> str | None:
        """Why this much more may not be spent, if it may not."""
        run, in_30_days = spent or self.spent()
        if round(run + amount, _DIGITS) > self.max_cost:
            so_far = f", with the {dollars(run)} that this run has spent," if run else ""
            flag = remedy("--max-cost", "`max_cost`", max_cost=math.floor(run + amount) + 1)
            return (
                f"{dollars(amount)}{so_far} is over the `max_cost` of {dollars(self.max_cost)}. "
                "Raise it with " + flag + " or in the benchmark's spec, or ask for less."
            )
        if round(in_30_days + amount, _DIGITS) > self.max_cost_30_days:
            return (
                f"{dollars(amount)}, with the {dollars(in_30_days)} spent in the last {DAYS} days, "
                f"is over the `max_cost_30_days` of {dollars(self.max_cost_30_days)}. Raise it "
                "in data/systems.yaml, or wait."
            )
        return None

    def charge(self, amount: float) -> None:
        """Book a request that is about to be sent, or raise."""
        self._book(amount, capped=True)

    def correct(self, amount: float) -> None:
        """Book the difference between what was charged and what was billed."""
        self._book(amount, capped=False)

    def _book(self, amount: float, *, capped: bool) -> None:
        if not (amount := round(amount, _DIGITS)):
            return

        def check() -> None:
            if capped and (refusal := self.refusal(amount, self._spent())):
                raise ServiceError("Stopped, since a further " + refusal)

        with self._threads:
            self._todays().add(self._run, amount, check)

    def _todays(self) -> Ledger:
        """Those of earlier days no longer change, and are read once."""
        today = datetime.now(UTC).date()
        if today != self._today:
            days = (today - timedelta(back) for back in range(DAYS))
            ledgers = [Ledger(self._folder / f"{day}.spending") for day in days]
            for ledger in ledgers[1:]:
                ledger.catch_up()
            self._ledgers, self._today = ledgers, today
        return self._ledgers[0]

    def _spent(self) -> Spent:
        days = [ledger.runs for ledger in self._ledgers if ledger.runs]
        own = sum(runs.get(self._run, 0) for runs in days)
        total = sum(sum(runs.values()) for runs in days)
        return Spent(max(0, round(own, _DIGITS)), max(0, round(total, _DIGITS)))
