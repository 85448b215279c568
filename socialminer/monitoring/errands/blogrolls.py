"""Fetch tasks for the blogroll of each blog that has written on the subject."""

from datetime import timedelta

from socialminer.corpus.lists import set_blogroll
from socialminer.errors import UserError
from socialminer.monitoring.errands.base import Visitor
from socialminer.monitoring.harvest import ResultBuffer
from socialminer.monitoring.models import FetchTask
from socialminer.sources.blogs.blogrolls import Blogroll, find_blogroll

REVISIT = timedelta(days=60)


class BlogrollVisitor(Visitor):
    def fetch(self, task: FetchTask) -> Blogroll:
        return find_blogroll(self.client, task.details["home"], task.details["feed"])

    def keep(self, buffer: ResultBuffer, task: FetchTask, result: Blogroll) -> None:
        outlet = self.domain.outlets.filter(key=task.details["outlet"]).first()
        if outlet and (result.urls or task.details.get("listed")):
            set_blogroll(outlet, dict.fromkeys(result.urls, result.signal))
        task.details["listed"], task.verdict = len(result.urls), result.signal
        task.due_at, task.attempts = buffer.now + REVISIT if outlet else None, 0

    def failed(self, buffer: ResultBuffer, task: FetchTask, error: UserError) -> None:
        task.verdict, task.due_at = str(error), buffer.now + REVISIT
