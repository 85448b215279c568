"""The search services, in the order in which set-up offers them. A new one is a module and a line here."""

from socialminer.sources.services.base import Service
from socialminer.sources.services.bluesky import Bluesky
from socialminer.sources.services.discourse import Discourse
from socialminer.sources.services.gdelt import Gdelt
from socialminer.sources.services.hacker_news import HackerNews
from socialminer.sources.services.mastodon import Mastodon
from socialminer.sources.services.wordpress_com import WordPressCom
from socialminer.sources.services.wordpress_site import WordPressSite

_ALL: tuple[type[Service], ...] = (WordPressCom, HackerNews, Gdelt, Bluesky, Mastodon, Discourse, WordPressSite)

SERVICES = {service.key: service for service in _ALL}
