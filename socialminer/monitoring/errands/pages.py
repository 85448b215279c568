"""Errands to articles' pages: a search result, a feed's summary, or a link."""

from dataclasses import replace
from datetime import timedelta

from socialminer.corpus.models import ArticleKey, Batch, Domain
from socialminer.corpus.sightings import as_moment, read_record
from socialminer.errors import UserError
from socialminer.monitoring.errands.base import Visitor
from socialminer.monitoring.harvest import Harvest
from socialminer.monitoring.models import Errand
from socialminer.sources.blogs.checking import Checker, Finding
from socialminer.sources.blogs.validation import NOTICE_LENGTH, Reason
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record

# A linked article is current if it is at most this much older than the one that cites it.
CURRENT = timedelta(days=90)
_UNREACHABLE = (Problem.UNREACHABLE, Problem.TIMEOUT, Problem.BAD_REPLY, Problem.PRIVATE, Problem.BAD_ADDRESS)


class _PageVisitor(Visitor):
    def __init__(self, domain: Domain, errands: list[Errand]):
        super().__init__(domain, errands)
        self.checker = Checker(self.client)

    def keep_article(self, harvest: Harvest, errand: Errand, batch: Batch, record: Record, finding: Finding) -> None:
        errand.verdict = record.rejected or finding.listing
        details, outlet = errand.details, outlet_of(record.url)
        record = replace(record, channel=record.channel or (outlet.channel if outlet else "") or "blog")
        if not harvest.keep(batch, record, steps=details.get("steps", 0), blogroll=finding.blogroll):
            return
        replies = finding.comment_count if details.get("replies") is None else details["replies"]
        if details.get("thread"):
            harvest.watch(errand.source, record, replies, thread=details["thread"])
        else:
            harvest.watch(errand.source, record, replies, feed=details.get("comments") or finding.comments)


class CheckVisitor(_PageVisitor):
    def fetch(self, errand: Errand) -> Finding:
        result = _record(errand)
        outlet = outlet_of(result.url)
        if outlet and outlet.channel not in ("", "blog"):  # Networks, forums and review sites forbid it.
            return Finding(replace(result, headline_only=True))
        return self.checker.check(result)

    def keep(self, harvest: Harvest, errand: Errand, result: Finding) -> None:
        assert errand.batch
        record = harvest.subject.trusting(result.record, errand.details["brand"])
        self.keep_article(harvest, errand, errand.batch, record, result)

    def failed(self, harvest: Harvest, errand: Errand, error: UserError) -> None:
        """The result is stored at once, as far as it can be judged, and a later visit may correct that."""
        super().failed(harvest, errand, error)
        record, problem = _record(errand), error.problem if isinstance(error, FetchError) else None
        if errand.details.get("vouched"):  # A feed that the analyst chose lists it.
            errand.due_at = None
        elif problem in _UNREACHABLE:
            record = replace(record, rejected=Reason.UNREACHABLE.value)
        elif errand.due_at:
            errand.verdict = ""
            return
        else:
            record = replace(record, headline_only=len(record.text) < NOTICE_LENGTH)
        if not (record.rejected and errand.details.get("stored")):
            errand.details["stored"] = True
            self.keep(harvest, errand, Finding(record))


class ReadVisitor(_PageVisitor):
    def fetch(self, errand: Errand) -> Finding:
        return self.checker.check(_record(errand), listed=True)

    def keep(self, harvest: Harvest, errand: Errand, result: Finding) -> None:
        """The feed vouches for its entry, so the page can add to it but never reject it."""
        listed, read = _record(errand), result.record
        errand.verdict = read.rejected
        if not read.rejected and read != listed:
            record = replace(read, title=listed.title, from_page=True)
            self.keep_article(harvest, errand, self.batch_for(harvest, errand), record, result)


class LinkVisitor(_PageVisitor):
    def __init__(self, domain: Domain, errands: list[Errand]):
        super().__init__(domain, errands)
        arrived = ArticleKey.objects.filter(domain=domain, key__in=[errand.key for errand in errands])
        self._arrived = set(arrived.values_list("key", flat=True))

    def fetch(self, errand: Errand) -> Finding | None:
        return None if errand.key in self._arrived else self.checker.check(Record(url=errand.details["url"]))

    def keep(self, harvest: Harvest, errand: Errand, result: Finding | None) -> None:
        """Only a current article on the subject is stored. Any other page stays an outside link."""
        if result is None:
            return
        record = result.record
        errand.verdict = record.rejected
        is_current = not record.published or as_moment(record.published) >= errand.dated - CURRENT
        if result.is_article and is_current and harvest.subject.wants(record):
            self.keep_article(harvest, errand, self.batch_for(harvest, errand), record, result)


def _record(errand: Errand) -> Record:
    return read_record(errand.details["record"], errand.details["engagement"])
