"""Drafts and messages that the first release stored go on as they were."""

from datetime import date
from importlib import import_module

from django.apps import apps
from django.db import connection
from django.utils import timezone

from socialminer.corpus.selection import Selection
from socialminer.reports.alerts.routines import approve, versions_of
from socialminer.reports.freezing import freeze

JUNE = {"start": date(2024, 6, 1), "end": date(2024, 6, 30)}


def test_a_draft_can_still_be_approved_and_nothing_sent_goes_again(domain):
    report, day = freeze(Selection(domain, **JUNE)), JUNE["end"]
    routine = domain.routines.create(addresses=["ann@client.example"], done_until=day)
    domain.dispatches.create(routine=routine, report=report, state="draft", **JUNE)
    asking = domain.alerts.create(kind="draft", day=day, title=f"Waiting for approval: {report}")
    emptied = domain.alerts.create(kind="search", day=day, title="Its articles have since been deleted")
    domain.deliveries.create(alert=asking, address="bo@agency.example", sent_at=timezone.now())
    domain.deliveries.create(alert=emptied, target=domain.team.alert_targets.create(name="Desk"))

    import_module("socialminer.reports.alerts.migrations.0003_fill_records").fill(apps, connection.schema_editor())

    found = [(one.recipient, one.state, one.due_at) for one in domain.deliveries.order_by("pk")]
    assert found == [("bo@agency.example", "sent", None), ("Desk", "stopped", None)]
    draft = domain.dispatches.get()
    [version] = versions_of(draft)
    approve(draft, version.report)
    assert domain.alerts.get(kind="draft").title == "Approved: Kettles · June 2024"
