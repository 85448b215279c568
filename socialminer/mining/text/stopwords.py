"""Words that say nothing about a subject."""

from functools import cache

# Our own list: the public English ones drop words that carry news, such as "AI", "US", "fire" and "interest".
_ENGLISH = """
a about above across actually after again against ago all almost along already also although always am amid among an
and another any anyone anything are aren't around as at away be became because become becomes been before behind being
below beside between beyond both but by can can't cannot could couldn't despite did didn't do does doesn't doing don't
done during each either else enough etc even ever every everyone everything few for from further get gets getting got
had has hasn't have haven't having he her here hers herself him himself his how however i i'd i'll i'm i've if in
instead into is isn't it its itself just let lets like many may maybe me might more most much must my myself neither
never no nor not nothing now of off often on once only onto or other others our ours out over own per perhaps quite
rather really said same say says shall she should shouldn't since so some someone something soon still such than that
the their theirs them themselves then there these they they'll they're they've this those though through thus to too
toward towards under unless until up upon very via vs was wasn't we we'd we'll we're we've well were weren't what
whatever when where whether which while who whom whose why will with within without won't would wouldn't yes yet you
you'd you'll you're you've your yours yourself
arent cant couldnt didnt doesnt dont hasnt heres isnt thats wasnt whats wont youre amp rt
"""

_PICTURE_NOTES = ("组图", "图文")  # "With pictures", which Chinese sites add to any headline.
_CALENDAR = """
january february march april june july august september october november december jan feb apr jun jul aug sep sept oct
nov dec monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow
janvier février avril mai juin juillet août septembre octobre novembre décembre
januar februar märz juni juli oktober dezember
enero febrero marzo abril junio agosto septiembre octubre noviembre diciembre
"""
CALENDAR_WORDS = frozenset(_CALENDAR.split())


@cache
def stop_words(language: str) -> frozenset[str]:
    """The lower-case stop words of an ISO 639-1 language; English for "", none for a language without a list."""
    if language in ("", "en"):
        return frozenset(_ENGLISH.split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language)).union(_PICTURE_NOTES)
