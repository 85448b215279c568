"""Invented headlines about a kettle maker: a few subjects, and chatter that belongs to none."""

import itertools
import random

from tests.factories import record

SUBJECTS = {
    "recall": [
        "Brewlux recalls Aria kettle over burn hazard",
        "Aria kettle recall widens after burn reports",
        "Burn hazard forces recall of the Aria",
        "How to get a refund in the Aria kettle recall",
        "Regulator confirms Aria recall, citing burn hazard",
        "Owners report burns as Aria recall begins",
        "Aria recall: handle can detach and cause burns",
        "Retailers pull the Aria after burn hazard recall",
    ],
    "strike": [
        "Workers strike at Brewlux factory in Leeds",
        "Leeds factory strike enters a second week",
        "Union backs Leeds factory workers on strike over pay",
        "Pay talks fail to end the Leeds factory strike",
        "Striking Leeds workers reject factory pay offer",
        "Leeds strike halts factory output, union says",
        "Factory workers in Leeds vote to extend strike",
        "Union and managers meet over Leeds strike pay",
    ],
    "merger": [
        "Brewlux agrees takeover of toaster maker Crumbly",
        "Crumbly shareholders approve toaster takeover",
        "Takeover of Crumbly creates a toaster giant",
        "Watchdog examines Crumbly toaster takeover",
        "Crumbly takeover values toaster maker at a billion",
        "What the Crumbly takeover means for toaster buyers",
    ],
}
_WORDS = """
alpine anchor bamboo banjo beacon biscuit canyon carpet cello chalk comet copper cricket dahlia denim dolphin easel
eclipse falcon fjord flannel fossil galaxy garlic glacier granite hammock harbour hazel igloo indigo jasmine jigsaw
kayak lagoon lantern lemon lilac magnet mango marble meadow mosaic nectar nutmeg oasis orchid otter paddle parsley
pebble pepper piano quartz quilt radish raven ribbon saddle salmon satin sonnet sparrow tango thimble topaz tulip
tundra umbrella velvet violin walnut willow yacht zebra abacus badger cactus dagger ember ferret goblet helmet iris
jackal kiwi ladder mitten noodle olive parrot quiver rocket scarf trumpet urchin vase wagon yarn zinc
"""


def about(subject, days):
    """One article on the subject for each of the days, which may repeat."""
    titles = itertools.cycle(SUBJECTS[subject])
    return [record(next(titles), day, url=f"https://{subject}{n}.example/{day}") for n, day in enumerate(days)]


def chatter(days, per_day):
    rows = []
    for day, n in itertools.product(days, range(per_day)):
        words = random.Random(f"{day} {n}").sample(_WORDS.split(), 7)
        rows.append(record(f"Brewlux {' '.join(words)}", day, url=f"https://chatter{n}.example/{day}"))
    return rows


def articles_about(domain, subject):
    return domain.articles.filter(url__startswith=f"https://{subject}").order_by("day", "pk")


def story_of(domain, subject):
    """The one story that holds all of the subject's articles."""
    (story,) = {article.story for article in articles_about(domain, subject).select_related("story")}
    assert story is not None
    return story


def grouping(domain):
    """The domain's stories as sets of addresses, whatever their ids."""
    groups = {}
    for url, story in domain.articles.exclude(story=None).values_list("url", "story"):
        groups.setdefault(story, set()).add(url)
    return {frozenset(group) for group in groups.values()}
