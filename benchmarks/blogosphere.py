"""How much of a simulated blogosphere `socialminer collect` finds, and how much of what it keeps is valid.

    python -m benchmarks.blogosphere [SEED...]

The baseline is the best single service, taken at its word. Every server is on loopback.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.fakes.blogosphere import SUBJECT, Blogosphere
from tests.program import Program


def measure(seed: int) -> None:
    with Blogosphere(seed) as world, tempfile.TemporaryDirectory() as folder:
        program = Program(Path(folder), SOCIALMINER_SERVICES=world.services, SOCIALMINER_PRIVATE_HOSTS="127.0.0.0/8")
        program.run("collect", "--domain", SUBJECT, "--query", SUBJECT, "--feed", world.alert_url)
        kept = program.json("report", "--domain", SUBJECT, "--format", "json")["articles"]
        ours = world.score([article["url"] for article in kept])
        alone = (world.score([post.url for post in posts]) for posts in world.results.values())
        best = max(alone, key=lambda score: score["collected"])
    for name, score in (("Social Miner", ours), ("best service", best)):
        print(
            f"seed {seed}  {name}  of {score['reachable']} reachable: collected {score['collected']:.1%}, "
            f"twice {score['twice']}, valid {score['valid']:.1%}"
        )
    print(f"  wrongly kept: {dict(Counter(ours['wrongly kept']))}; missed: {len(ours['missed'])}")


if __name__ == "__main__":
    for argument in sys.argv[1:] or ["11", "12", "13"]:
        measure(int(argument))
