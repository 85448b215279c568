from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def fill(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("alerts", name).objects.using(schema_editor.connection.alias)

    deliveries, alerts = rows("Delivery"), rows("Alert")
    name = rows("Target").filter(pk=OuterRef("target")).values("name")
    deliveries.exclude(target=None).update(target_name=Subquery(name))
    emptied = deliveries.filter(alert__title="Its articles have since been deleted")
    emptied.update(state="stopped", due_at=None, error="Its articles were deleted.")
    deliveries.exclude(sent_at=None).update(state="sent", due_at=None, error="")

    for dispatch in rows("Dispatch").select_related("routine", "report").defer("report__document").order_by("pk"):
        report = dispatch.report
        dispatch.domain_id, dispatch.title = dispatch.routine.domain_id, report.title if report else ""
        dispatch.save(update_fields=["domain", "title"])
        if report:
            name = f"{report.title} · {report.period}"
            asking = alerts.filter(domain=dispatch.domain_id, subject="", title=f"Waiting for approval: {name}")
            decided = {"approved": "Approved", "discarded": "Held back"}.get(dispatch.state)
            words = {"title": f"{decided}: {name}", "lines": []} if decided else {}
            alerts.filter(pk__in=asking.order_by("pk")[:1]).update(subject=str(dispatch.pk), **words)


class Migration(migrations.Migration):
    dependencies = [("alerts", "0002_lasting_records")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
