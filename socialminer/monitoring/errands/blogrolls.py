"""Errands for the blogroll of each blog that has written on the subject."""

from datetime import timedelta

from socialminer.corpus.lists import set_blogroll
from socialminer.errors import UserError
from socialminer.monitoring.errands.base import Visitor
from socialminer.monitoring.harvest import Harvest
from socialminer.monitoring.models import Errand
from socialminer.sources.blogs.blogrolls import Blogroll, find_blogroll

REVISIT = timedelta(days=60)


class BlogrollVisitor(Visitor):
    def fetch(self, errand: Errand) -> Blogroll:
        return find_blogroll(self.client, errand.details["home"], errand.details["feed"])

    def keep(self, harvest: Harvest, errand: Errand, result: Blogroll) -> None:
        outlet = self.domain.outlets.filter(key=errand.details["outlet"]).first()
        if outlet and (result.urls or errand.details.get("listed")):
            set_blogroll(outlet, dict.fromkeys(result.urls, result.signal))
        errand.details["listed"], errand.verdict = len(result.urls), result.signal
        errand.due_at, errand.attempts = harvest.now + REVISIT if outlet else None, 0

    def failed(self, harvest: Harvest, errand: Errand, error: UserError) -> None:
        errand.verdict, errand.due_at = str(error), harvest.now + REVISIT
