"""Drafts and messages that the first release stored go on as they were."""

from datetime import date
from importlib import import_module

import pytest
from django.db import connection
from django.utils import timezone

from socialminer.alerts.schedules import approve, versions_of
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.models import Job
from socialminer.reports.frozen.freezing import freeze
from socialminer.reports.models import FrozenReport
from tests.migrating import migrated_back

pytestmark = pytest.mark.django_db(transaction=True)

JUNE = {"start": date(2024, 6, 1), "end": date(2024, 6, 30)}


def test_a_draft_can_still_be_approved_and_nothing_sent_goes_again(domain):
    report, day = freeze(Selection(domain, **JUNE)), JUNE["end"]
    schedule = domain.schedules.create(addresses=["ann@client.example"], done_until=day)
    domain.dispatches.create(schedule=schedule, report=report, state="draft", **JUNE)
    asking = domain.alerts.create(kind="draft", day=day, title=f"Waiting for approval: {report}")
    emptied = domain.alerts.create(kind="search", day=day, title="Its articles have since been deleted")
    domain.deliveries.create(alert=asking, address="bo@agency.example", sent_at=timezone.now())
    domain.deliveries.create(alert=emptied, target=domain.team.alert_targets.create(name="Desk"))

    with migrated_back("alerts", "0004_dispatch_domain") as apps:
        import_module("socialminer.alerts.migrations.0003_fill_records").fill(apps, connection.schema_editor())

    found = [(one.recipient, one.state, one.due_at) for one in domain.deliveries.order_by("pk")]
    assert found == [("bo@agency.example", "sent", None), ("Desk", "stopped", None)]
    draft = domain.dispatches.get()
    [version] = versions_of(draft)
    approve(draft, version.report)
    assert domain.alerts.get(kind="draft").title == "Approved: Kettles · June 2024"


def test_a_report_that_was_being_prepared_is_still_its_schedules(domain):
    schedule = domain.schedules.create(done_until=JUNE["end"])
    schedule.targets.add(domain.team.alert_targets.create(name="Desk"))
    freeze(Selection(domain, **JUNE))

    with migrated_back("alerts", "0004_dispatch_domain") as apps:
        apps.get_model("jobs", "Job").objects.create(kind="alerts.prepare", arguments={"routine_id": schedule.pk})
        apps.get_model("reports", "FrozenReport").objects.update(key="routine:1:None:2024-06-30")

    assert Job.objects.get(kind="alerts.prepare").arguments == {"schedule_id": schedule.pk}
    assert FrozenReport.objects.get().key == "schedule:1:None:2024-06-30"
    assert domain.schedules.get().targets.get().name == "Desk"
