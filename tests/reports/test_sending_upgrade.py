"""Drafts and messages that the first release stored go on as they were."""

from datetime import date

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from socialminer.corpus.selection import Selection
from socialminer.reports.alerts.models import Delivery, Dispatch
from socialminer.reports.alerts.routines import approve, versions_of
from socialminer.reports.freezing import freeze

JUNE = {"start": date(2024, 6, 1), "end": date(2024, 6, 30)}


@pytest.fixture
def first_release(transactional_db):
    """`first_release("Alert", **fields)` stores a row, and `first_release.upgrade()` migrates them all."""
    executor, first = MigrationExecutor(connection), ("alerts", "0001_initial")
    latest = executor.loader.graph.leaf_nodes()
    apps = executor.migrate([first]).apps

    def store(name, **fields):
        return apps.get_model("alerts", name).objects.create(**fields)

    store.upgrade = lambda: MigrationExecutor(connection).migrate(latest)
    yield store
    store.upgrade()


def test_a_draft_can_still_be_approved_and_nothing_sent_goes_again(first_release, domain):
    store, ours = first_release, {"domain_id": domain.pk}
    report = freeze(Selection(domain, **JUNE))
    routine = store("Routine", **ours, addresses=["ann@client.example"], done_until=JUNE["end"])
    store("Dispatch", routine=routine, report_id=report.pk, state="draft", **JUNE)
    asking = store("Alert", **ours, kind="draft", day=JUNE["end"], title=f"Waiting for approval: {report}")
    emptied = store("Alert", **ours, kind="search", day=JUNE["end"], title="Its articles have since been deleted")
    store("Delivery", **ours, alert=asking, address="bo@agency.example", sent_at=timezone.now())
    store("Delivery", **ours, alert=emptied, target=store("Target", team_id=domain.team_id, name="Desk"))
    store.upgrade()

    found = [(one.recipient, one.state, one.due_at) for one in Delivery.objects.order_by("pk")]
    assert found == [("bo@agency.example", "sent", None), ("Desk", "stopped", None)]
    draft = Dispatch.objects.get(domain=domain)
    [version] = versions_of(draft)
    approve(draft, version.report)
    assert domain.alerts.get(kind="draft").title == "Approved: Kettles · June 2024"
