"""Each message goes once, through real mail servers and webhooks on loopback: slow, hanging and broken ones too."""

import json
import random
import socket
import ssl
from datetime import timedelta

import pytest
import trustme
from django.db import connection
from django.urls import reverse
from django.utils import timezone
from lxml import html
from markdown import markdown

from socialminer.alerts import channels, work
from socialminer.alerts.messages import MessageLine, OutgoingMessage
from socialminer.alerts.models import Delivery, MailServer, Target
from socialminer.corpus.annotations.searches import save_search
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.models import Job
from socialminer.jobs.requests import interrupt
from socialminer.jobs.worker import drain
from socialminer.operations.erasure import erase
from tests.factories import add, analyse, record
from tests.fakes.server import Reply, Server
from tests.servers import free_port
from tests.web.test_alerts import RECALL, Inbox, add_schedule, ago, inbox, settle, surge, usual_days, watch  # noqa: F401

ANN, BO = "ann@agency.example", "bo@agency.example"


@pytest.fixture
def hook(domain):
    """A webhook that the domain's team has as a target."""
    with Server() as server:
        address = server.add("/hook", Reply()).replace("http", "json")
        server.target = Target.objects.create(team=domain.team, name="Desk", url=address, service="JSON")
        yield server


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(channels, "TIMEOUT_SECONDS", 1)


def raise_alert(web, domain, rows=None, **recipients):
    """It is left waiting to go out."""
    watch(web, domain, searches=save_search(Selection(domain), "All").pk, **recipients)
    add(domain, rows or surge(domain, count=1))
    analyse(domain, [work.WATCH])


def deliver(domain):
    """As if the time of every planned try had come."""
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    analyse(domain, [work.DELIVER])


def shown(web, domain):
    return web.get(reverse("alerts", args=[domain.slug])).text


def test_a_webhook_may_take_longer_than_apprise_would_wait(web, domain, hook):
    hook.script(Reply(delay=4.5))
    raise_alert(web, domain, targets=hook.target.pk)
    deliver(domain)
    deliver(domain)
    assert len(hook.requests) == 1
    assert "Sent to Desk" in shown(web, domain)


def test_a_webhook_that_never_answers_gets_a_repeat_only_when_somebody_asks(web, domain, hook, impatient):
    Target.objects.update(url=f"{hook.target.url}?rto=1")
    hook.script(Reply(delay=3))
    raise_alert(web, domain, targets=hook.target.pk)
    deliver(domain)
    deliver(domain)
    assert len(hook.requests) == 1
    assert "Probably sent to Desk" in shown(web, domain)
    again = reverse("resend", args=[domain.slug, Delivery.objects.get().pk])
    web.post(again)
    deliver(domain)
    assert "was not sent again" in web.post(again, follow=True).text
    deliver(domain)
    ids = [(json.loads(sent.body)["id"], sent.headers["Idempotency-Key"]) for sent in hook.requests]
    assert ids == [(str(Delivery.objects.get().message_id),) * 2] * 2


def test_a_refused_post_names_its_status_and_is_tried_again(web, domain, hook):
    hook.script(Reply(status=503))
    raise_alert(web, domain, targets=hook.target.pk)
    deliver(domain)
    assert "Desk refused the message, with status 503." in shown(web, domain)
    deliver(domain)
    assert (len(hook.requests), Delivery.objects.get().state) == (2, "sent")


def test_a_target_whose_address_is_corrected_keeps_its_alerts(web, domain, hook):
    right = hook.target.url
    Target.objects.update(url=f"json://127.0.0.1:{free_port()}/hook")
    raise_alert(web, domain, targets=hook.target.pk)
    deliver(domain)
    assert "Desk cannot be reached." in shown(web, domain)
    web.post(reverse("target-edit", args=[hook.target.pk]), {"name": "Desk", "url": right})
    analyse(domain, [work.DELIVER])
    assert len(hook.requests) == 1
    twin = web.post(reverse("targets"), {"name": "Twin", "team": domain.team_id, "url": right})
    assert twin.context["form"].errors == {"url": ["The team has this address already, as “Desk”."]}


def test_a_silent_mail_server_is_named_as_such_and_waited_for_once(web, domain, hook, impatient):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        MailServer.objects.create(host="127.0.0.1", port=silent.getsockname()[1], security="none", sender=ANN)
        raise_alert(web, domain, addresses=f"{ANN} {BO}", targets=hook.target.pk)
        deliver(domain)
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert shown(web, domain).count("The mail server 127.0.0.1 did not answer within 1 seconds. Next try") == 2
    assert len(hook.requests) == 1


def test_mail_that_was_taken_but_not_confirmed_is_not_repeated(web, domain, inbox, impatient):  # noqa: F811
    inbox.delay = 2
    raise_alert(web, domain, addresses=f"{ANN} {ANN.upper()}")
    deliver(domain)
    deliver(domain)
    assert len(inbox) == 1
    assert "took the message, but did not confirm it" in shown(web, domain)


@pytest.mark.django_db(transaction=True)
def test_a_second_worker_leaves_alone_what_the_first_is_still_sending(web, domain, hook):
    def take_over(request):
        interrupt(Job.objects.all())
        drain([work.DELIVER], Job.objects.all())
        connection.close()
        return Reply()

    hook.add("/hook", take_over)
    raise_alert(web, domain, targets=hook.target.pk)
    deliver(domain)
    deliver(domain)
    assert (len(hook.requests), Delivery.objects.get().state) == (1, "sent")


def test_what_a_dead_worker_held_goes_out_later(web, domain, hook):
    raise_alert(web, domain, targets=hook.target.pk)
    Delivery.objects.update(state="sending", due_at=timezone.now() - timedelta(seconds=1))
    analyse(domain, [work.DELIVER])
    assert len(hook.requests) == 1


def test_a_recipient_who_is_taken_off_gets_nothing_that_was_waiting(web, domain, inbox, hook):  # noqa: F811
    raise_alert(web, domain, addresses=f"{ANN} {BO}", targets=hook.target.pk)
    watch(web, domain, addresses=BO)
    for delivery in Delivery.objects.all():
        web.post(reverse("resend", args=[domain.slug, delivery.pk]))
    deliver(domain)
    assert ([mail["To"] for mail in inbox], hook.requests) == ([BO], [])


def test_removing_a_target_says_what_stops_and_keeps_the_record(web, domain, hook):
    raise_alert(web, domain, targets=hook.target.pk)
    deliver(domain)
    add(domain, surge(domain, count=1, start=1))
    analyse(domain, [work.WATCH])
    question = "The alerts of 1 domain will no longer go there. 1 waiting message will not be sent."
    assert question in web.get(reverse("targets")).text
    web.post(reverse("target", args=[hook.target.pk]), {"delete": ""})
    deliver(domain)
    assert len(hook.requests) == 1
    assert all(words in shown(web, domain) for words in ("Sent to Desk", "Stopped for Desk"))


def erase_author(domain, name):
    erase(domain.authors.get(name=name))
    analyse(domain)


@pytest.mark.parametrize("others", [0, 1])
def test_an_erased_persons_headlines_leave_the_alerts_that_wait(web, domain, inbox, hook, others):  # noqa: F811
    theirs = record("My kettle scalded me", published=ago(domain, 0), author="Vera Quill")
    rest = [record("Kettles on sale", published=ago(domain, 0), author="Tom Reed")]
    hook.script(Reply(status=500))
    raise_alert(web, domain, [theirs, *rest[:others]], addresses=ANN, targets=hook.target.pk)
    deliver(domain)
    erase_author(domain, "Vera Quill")
    deliver(domain)
    assert len(inbox) == 1
    retried = [json.loads(sent.body) for sent in hook.requests[1:]]
    expected = [("Kettles · All: 1 new match", "Kettles on sale")]
    assert [(sent["title"], sent["message"].splitlines()[0]) for sent in retried] == expected[:others]
    assert "scalded" not in shown(web, domain)


def test_a_story_that_others_tell_too_still_alerts_after_an_erasure(web, domain, inbox):  # noqa: F811
    watch(web, domain, kinds=["peak", "story"], addresses=ANN)
    theirs = record(f"{RECALL} today", published=ago(domain, 1), author="Vera Quill")
    add(domain, [*usual_days(domain), *surge(domain), theirs])
    analyse(domain, [work.WATCH])
    assert domain.articles.get(author__name="Vera Quill").story
    erase_author(domain, "Vera Quill")
    deliver(domain)
    assert len(inbox) == 2
    assert all("Copper kettle" in mail.get_body(["html"]).get_content() for mail in inbox)


def test_an_alert_names_no_imported_file(web, domain, inbox):  # noqa: F811
    watch(web, domain, kinds=["peak"], addresses=ANN)
    add(domain, usual_days(domain, range(1, 30)), source="usual.csv")
    add(domain, surge(domain, count=40), source="client-b-leak.csv")
    settle(domain)
    [text] = [mail.get_body(["plain"]).get_content() for mail in inbox]
    assert "A data file supplied" in text and ".csv" not in text


def test_a_small_peak_is_told_in_counts(web, domain, inbox):  # noqa: F811
    watch(web, domain, kinds=["peak"], addresses=ANN)
    add(domain, usual_days(domain, range(1, 30)), source="usual.csv")
    add(domain, surge(domain, count=20), source="more.csv")
    settle(domain)
    [text] = [mail.get_body(["plain"]).get_content() for mail in inbox]
    assert "20 of 22" in text and "%" not in text


def digest_to(web, domain, target):
    post = record("Kettles *boil* <!channel>", published=ago(domain, 1), url="https://toot.example/@ann_lee/1_2")
    add(domain, [*usual_days(domain), post])
    add_schedule(web, domain, cadence="daily", addresses="", targets=target.pk)


def test_a_digest_goes_to_a_webhook(web, domain, hook):
    digest_to(web, domain, hook.target)
    [sent] = [json.loads(request.body) for request in hook.requests]
    assert "had 1 mention" in sent["message"] and "https://toot.example/@ann_lee/1_2" in sent["message"]
    assert "Sent to Desk" in web.get(reverse("schedules", args=[domain.slug])).text


def test_a_digest_goes_to_slack_with_working_links(web, domain, hook, monkeypatch):
    monkeypatch.setattr("apprise.plugins.slack.NotifySlack.webhook_url", hook.url)
    hook.add("/T1AAAAAAA/B1AAAAAAA/invented", Reply("ok"))
    Target.objects.update(url="https://hooks.slack.com/services/T1AAAAAAA/B1AAAAAAA/invented")
    digest_to(web, domain, hook.target)
    [[sent]] = [json.loads(request.body)["attachments"] for request in hook.requests]
    assert "*To read*" in sent["text"] and "<https://toot.example/@ann_lee/1_2|Kettles" in sent["text"]
    assert "<!channel>" not in sent["text"]
    assert Delivery.objects.get().state == "sent"


def test_a_digest_goes_to_teams_as_a_card(web, domain, monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    with Server(tls=tls) as teams:
        teams.add("/workflows/invented/triggers/manual/paths/invoke", Reply(status=202))
        address = f"workflows://127.0.0.1:{teams.port}/invented/signature"
        web.post(reverse("targets"), {"name": "Desk", "team": domain.team_id, "url": address})
        digest_to(web, domain, Target.objects.get())
    [[card]] = [json.loads(request.body)["attachments"] for request in teams.requests]
    title, body = (block["text"] for block in card["content"]["body"])
    assert title.startswith("Kettles · ") and str(Target.objects.get()) == "Desk (Teams)"
    assert r"- [Kettles \*boil\* ‹!channel›](https://toot.example/@ann_lee/1_2)" in body


def test_any_text_stays_text_in_markdown():
    pieces, chance = [*"*_`\\[]()<>#-+.& !1a", "&amp;", "\n", "](https://x.example)"], random.Random(1)
    for _ in range(500):
        text = f"{''.join(chance.choices(pieces, k=8))}z"
        message = OutgoingMessage(
            "Subject", {"": [MessageLine(text)], "List": [MessageLine(text, text, "https://a.example/(b) c")]}
        )
        page = html.fragment_fromstring(markdown(channels.as_markdown(message)), "div")
        assert [part.tag for part in page.iter()] == ["div", "p", "p", "strong", "ul", "li", "a"], text
        assert page.find(".//a").get("href") == "https://a.example/%28b%29%20c"
