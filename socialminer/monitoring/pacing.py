"""Pacing of hosts across workers, and the client that obeys it."""

import queue
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache

from django.conf import settings
from django.db import connection, transaction

from socialminer.corpus.db import update_rows
from socialminer.monitoring.models import HostTurn
from socialminer.sources.http.client import Client

_IDLE_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class _Booking:
    host: str
    gap: float = 0.0
    patience: float = 0.0
    pause: float = 0.0
    wait: Future[float] = field(default_factory=Future)


class DatabasePacer:
    """One thread books for all that fetch, so a hundred of them need one connection and share its transactions."""

    def __init__(self) -> None:
        self._bookings: queue.SimpleQueue[_Booking] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._serving = False

    def reserve(self, host: str, gap: float, patience: float) -> float:
        return self._ask(_Booking(host, gap, patience))

    def pause(self, host: str, seconds: float) -> None:
        self._ask(_Booking(host, pause=seconds))

    def _ask(self, booking: _Booking) -> float:
        with self._lock:
            self._bookings.put(booking)
            if not self._serving:
                self._serving = True
                threading.Thread(target=self._serve, daemon=True).start()
        return booking.wait.result()

    def _serve(self) -> None:
        while bookings := self._next():
            try:
                waits = _book(bookings)
            except Exception as error:
                connection.close()
                for booking in bookings:
                    booking.wait.set_exception(error)
            else:
                for booking, wait in zip(bookings, waits, strict=True):
                    booking.wait.set_result(wait)
        connection.close()

    def _next(self) -> list[_Booking]:
        while True:
            try:
                first = self._bookings.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                with self._lock:
                    if self._bookings.empty():
                        self._serving = False
                        return []
            else:
                return [first, *(self._bookings.get() for _ in range(self._bookings.qsize()))]


def _book(bookings: list[_Booking]) -> list[float]:
    hosts = sorted({booking.host for booking in bookings})  # In one order everywhere, or two workers could deadlock.
    with transaction.atomic():
        HostTurn.objects.bulk_create(map(HostTurn, hosts), ignore_conflicts=True)
        turns = HostTurn.objects.filter(host__in=hosts).order_by("host").select_for_update()
        free_at = dict(turns.values_list("host", "free_at"))
        now, waits = time.time(), []
        for booking in bookings:
            wait = max(free_at.get(booking.host, 0) - now, booking.pause, 0.0)
            if booking.pause or wait <= booking.patience:
                free_at[booking.host] = now + wait + booking.gap
            waits.append(wait)
        update_rows(HostTurn, ["free_at"], [(moment, host) for host, moment in free_at.items()])
    return waits


def shared_client() -> Client:
    return _client(tuple(settings.PRIVATE_HOSTS), settings.CONTACT, settings.HOST_GAP)


@cache
def _client(private_hosts: tuple[str, ...], contact: str, gap: float) -> Client:
    return Client(private_hosts, pacer=DatabasePacer(), contact=contact, gap=gap)
