"""The kinds of job, and the planners that ask for them.

An app takes part through its `work` module, which has a tuple `KINDS` and may have a function `plan()`. Planners run
every few seconds, so they compare a few numbers and load nothing heavy.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType

from django.apps import apps
from django.utils.module_loading import module_has_submodule

COMPUTE = "compute"
FETCH = "fetch"
QUEUES = (COMPUTE, FETCH)


@dataclass(frozen=True)
class JobKind:
    name: str
    label: str  # Shown beside the progress bar: "Finding topics".
    handler: str  # Dotted path of a function of (Assignment, **arguments). It must be safe to repeat.
    queue: str = COMPUTE
    after: tuple["JobKind", ...] = ()  # Waits while its domain has unfinished jobs of these kinds.
    urgent: bool = False  # Somebody is waiting for it, so it goes first.
    exclusive: bool = False  # Every other job of its domain waits for it.
    optional: bool = False  # Commands leave it to the server unless they ask for it.
    own_page: bool = False  # Each is asked for by itself, and only the page that waits for it says that it failed.


@cache
def _work_modules() -> tuple[ModuleType, ...]:
    ours = [app for app in apps.get_app_configs() if app.name.startswith("socialminer.")]
    return tuple(import_module(f"{app.name}.work") for app in ours if module_has_submodule(app.module, "work"))


@cache
def all_kinds() -> dict[str, JobKind]:
    return {kind.name: kind for module in _work_modules() for kind in module.KINDS}


def blockers_of(kind: JobKind) -> frozenset[JobKind]:
    """The kinds that hold this one back even while they only wait.

    Fetching holds computing back only while it runs: a command that analyses must not wait for a poll that nobody does.
    """
    exclusive = [other for other in all_kinds().values() if other.exclusive and not kind.exclusive]
    return frozenset([*exclusive, *(other for other in kind.after if other.queue in (COMPUTE, kind.queue))])


def planners() -> list[Callable[[], None]]:
    return [module.plan for module in _work_modules() if hasattr(module, "plan")]
