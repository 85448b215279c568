"""Whether each part of the installation is working."""

from django.conf import settings
from django.db import Error

from socialminer.jobs.heartbeats import SCHEDULER_HEARTBEAT, alive
from socialminer.jobs.kinds import QUEUES


def health() -> dict[str, bool]:
    try:
        seen, database = alive(), True
    except Error:
        seen, database = set(), False
    return {
        "database": database,
        "broker": broker_answers(),
        "worker": seen.issuperset(QUEUES),
        "scheduler": SCHEDULER_HEARTBEAT in seen,
    }


def broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True  # It lives in this process.
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
