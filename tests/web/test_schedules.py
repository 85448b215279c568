"""What a schedule sends, the approval of its drafts, and what stays when things are deleted or the domain moves."""

import io

import pytest
from django.test import Client
from django.urls import reverse
from lxml import html
from pptx import Presentation

from socialminer.accounts.models import Activity, Role, User
from socialminer.accounts.teams import create_team
from socialminer.alerts.models import Delivery, Dispatch, Schedule
from socialminer.alerts.schedules import effects_of_deleting
from socialminer.corpus.select.selection import Selection
from socialminer.reports.frozen.freezing import freeze
from socialminer.reports.frozen.sharing import share
from socialminer.reports.layouts import create_layout
from tests.factories import add
from tests.web.test_alerts import add_schedule, inbox, settle, surge, usual_days, watch  # noqa: F401
from tests.web.test_sending import ANN, deliver, hook, raise_alert  # noqa: F401

FINDING = "Handles are the whole story"


@pytest.fixture
def layout(domain):
    add(domain, usual_days(domain))
    layout = create_layout(Selection(domain), "Client summary")
    layout.sections = ["summary"]
    layout.save()
    return layout


@pytest.fixture
def draft(web, domain, layout, inbox):  # noqa: F811
    add_schedule(web, domain, cadence="weekly", layout=layout.pk, attachment="pptx", needs_approval="on")
    return Dispatch.objects.get()


def page(web, domain, name="schedules", *arguments):
    return html.fromstring(web.get(reverse(name, args=[domain.slug, *arguments])).text)


def words(web, domain):
    return " ".join(page(web, domain).text_content().split())


def submit(web, form, address, **changes):
    return web.post(form.action or address, dict(form.form_values()) | changes)


def approve(web, domain):
    [form] = page(web, domain).xpath("//form[contains(@action, 'drafts')]")
    submit(web, form, "")
    deliver(domain)


def slides_of(mail):
    [file] = mail.iter_attachments()
    slides = Presentation(io.BytesIO(file.get_content())).slides
    return " ".join(shape.text_frame.text for slide in slides for shape in slide.shapes if shape.has_text_frame)


def freeze_with_finding(draft, layout):
    layout.findings.create(period=f"{draft.start}/{draft.end}", panel="summary", lines=[FINDING])
    return freeze(Selection(draft.domain, draft.start, draft.end), layout)


def test_a_layouts_own_button_schedules_that_layout(web, domain, layout):
    report = html.fromstring(web.get(reverse("reports", args=[domain.slug]), {"layout": layout.pk}).text)
    [address] = report.xpath("//a[contains(., 'Send it on a schedule')]/@href")
    [form] = html.fromstring(web.get(address).text).xpath("//main//form")
    assert "daily" not in form.inputs["cadence"].value_options
    submit(web, form, address, addresses=ANN)
    assert Schedule.objects.get().layout == layout


def test_nobody_is_scheduled_for_the_same_thing_twice(web, domain, layout):
    url, sent = reverse("schedule-new", args=[domain.slug]), {"cadence": "weekly", "hour": 8, "attachment": "pdf"}
    assert "at least one recipient" in web.post(url, sent).context["form"].errors["addresses"][0]
    web.post(url, sent | {"addresses": ANN})
    refused = web.post(url, sent | {"addresses": f"cy@agency.example, {ANN.upper()}", "hour": 9})
    assert "gets this already" in refused.context["form"].errors["addresses"][0]
    assert "cy@agency.example" in refused.text and Schedule.objects.count() == 1
    web.post(url, sent | {"addresses": ANN, "layout": layout.pk})
    assert Schedule.objects.count() == 2


def test_approval_offers_the_layouts_versions_and_suggests_the_newest(web, domain, layout, draft, inbox):  # noqa: F811
    period = Selection(domain, draft.start, draft.end)
    better = freeze_with_finding(draft, layout)
    internal = freeze(period, create_layout(period, "Internal"))
    offered = page(web, domain).xpath("//input[@name='report']")
    assert [(int(one.get("value")), one.checked) for one in offered] == [(better.pk, True), (draft.report_id, False)]
    assert words(web, domain).index("1 finding") < words(web, domain).index("No findings")
    assert web.post(reverse("draft", args=[domain.slug, draft.pk]), {"report": internal.pk}).status_code == 400
    approve(web, domain)
    assert [FINDING in slides_of(mail) for mail in inbox] == [True, True]
    assert domain.alerts.get().title.startswith("Approved: Client summary")


def test_findings_can_be_added_to_a_draft_of_the_standard_report(web, domain, inbox):  # noqa: F811
    add(domain, usual_days(domain))
    add_schedule(web, domain, cadence="weekly", attachment="pptx", needs_approval="on")
    draft = Dispatch.objects.get()
    for _ in range(2):
        opened = web.post(reverse("draft", args=[domain.slug, draft.pk]), {"findings": ""}, follow=True)
    assert opened.context["layout"] == domain.report_layouts.get()
    assert opened.context["selection"] == Selection(domain, draft.start, draft.end)
    freeze_with_finding(draft, opened.context["layout"])
    approve(web, domain)
    assert FINDING in slides_of(inbox[0])


@pytest.mark.parametrize("deleted_first", [False, True])
def test_a_draft_outlives_its_first_version(web, domain, layout, draft, inbox, deleted_first):  # noqa: F811
    assert "The draft stays" in effects_of_deleting(draft.report)[0]
    if not deleted_first:
        freeze_with_finding(draft, layout)
    web.post(reverse("frozen-delete", args=[domain.slug, draft.report_id]))
    if deleted_first:
        assert "Freeze the period again" in words(web, domain) and "Approve and send" not in words(web, domain)
        freeze_with_finding(draft, layout)
    approve(web, domain)
    assert FINDING in slides_of(inbox[0])


def test_the_record_of_sending_outlives_the_report_the_schedule_and_the_layout(web, domain, layout, draft):
    approve(web, domain)
    web.post(reverse("frozen-delete", args=[domain.slug, draft.report_id]))
    web.post(reverse("schedule", args=[domain.slug, draft.schedule_id]), {"delete": ""})
    layout.delete()
    record = f"Client summary · {draft.period} Approved by {web.user} The report has since been deleted Sent to ann@"
    assert record in words(web, domain)


@pytest.mark.parametrize("doomed", ["report", "schedule"])
def test_deleting_says_which_waiting_messages_stop(web, domain, draft, inbox, doomed):  # noqa: F811
    web.post(reverse("draft", args=[domain.slug, draft.pk]))
    assert effects_of_deleting(getattr(draft, doomed)) == ["2 waiting messages will not be sent."]
    route = {"report": "frozen-delete", "schedule": "schedule"}[doomed]
    web.post(reverse(route, args=[domain.slug, getattr(draft, doomed).pk]), {"delete": ""})
    deliver(domain)
    assert inbox == []
    assert words(web, domain).count("Stopped for") == 2


def test_deleting_a_schedule_says_that_its_draft_is_held_back(web, domain, draft):
    [question] = page(web, domain, "schedule", draft.schedule_id).xpath("//button[@name='delete']/@data-confirm")
    assert "1 report waiting for approval will not be sent." in question
    web.post(reverse("schedule", args=[domain.slug, draft.schedule_id]), {"delete": ""})
    assert domain.alerts.get().title.startswith("Held back")
    assert f"Held back by {web.user}" in words(web, domain)


def test_nothing_reaches_the_old_team_after_a_move(web, domain, draft, inbox, hook):  # noqa: F811
    digest = {"cadence": "daily", "hour": 0, "attachment": "pdf", "targets": hook.target.pk}
    web.post(reverse("schedule-new", args=[domain.slug]), digest)
    raise_alert(web, domain, addresses=ANN, targets=hook.target.pk)
    link = reverse("shared", args=[share(draft.report).token])
    old, new = domain.team, create_team("Client B", web.user)
    [question] = page(web, domain, "settings").xpath("//form[contains(@action, 'settings/team')]/@data-confirm")
    assert all(part in question for part in ("4 recipients", "2 schedules", "2 waiting messages", "1 share link"))

    move = reverse("move-domain", args=[domain.slug])
    web.post(move, {"team": new.pk})
    for delivery in Delivery.objects.all():
        web.post(reverse("resend", args=[domain.slug, delivery.pk]))
    assert "no recipients" in web.post(reverse("draft", args=[domain.slug, draft.pk])).text
    Schedule.objects.update(done_until="2020-01-01")
    add(domain, surge(domain, count=1, start=1))
    settle(domain)
    assert (inbox, hook.requests, Client().get(link).status_code) == ([], [], 404)
    assert Activity.objects.filter(team=old, sentence="Moved the domain to another team").exists()
    assert (words(web, domain).count("Paused"), Dispatch.objects.get().state) == (2, "draft")

    address = reverse("schedule", args=[domain.slug, draft.schedule_id])
    submit(web, html.fromstring(web.get(address).text).xpath("//main//form")[0], address, addresses="b@client.example")
    web.post(move, {"team": new.pk})  # From an old tab.
    approve(web, domain)
    assert [mail["To"] for mail in inbox] == ["b@client.example"]


def test_a_removed_member_is_taken_off_the_teams_mail(web, client_as, domain, inbox):  # noqa: F811
    member = client_as(Role.VIEWER).user
    User.objects.filter(pk=member.pk).update(email=ANN)
    raise_alert(web, domain, addresses=f"{ANN} bo@agency.example")
    assert f"{ANN} will be taken off 1 list" in web.get(reverse("team", args=[domain.team_id])).text
    web.post(reverse("change-member", args=[domain.team_id, member.pk]), {"remove": ""})
    deliver(domain)
    assert [mail["To"] for mail in inbox] == ["bo@agency.example"]
