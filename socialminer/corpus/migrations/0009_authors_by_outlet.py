"""Namesakes on different blogs, forums and review sites become authors of their own."""

from typing import Any

from django.db import migrations
from django.db.models import F

ROLES = {
    *("admin", "administrator", "webmaster", "moderator", "root", "user", "author", "guest", "contributor"),
    *("staff", "editor", "editors", "editorial", "reporter", "correspondent", "team", "desk", "newsroom"),
    *("redaktion", "rédaction", "redacción", "redação", "redazione", "redactie"),
}


def is_local(name: str, key: str, channel: str) -> bool:
    is_first_name = not channel and name.isalpha() and name.istitle()
    return channel in ("blog", "forum", "review") or is_first_name or not ROLES.isdisjoint(key.split())


def split_authors(apps: Any, schema_editor: Any) -> None:
    Article, Author, Domain = (apps.get_model("corpus", name) for name in ("Article", "Author", "Domain"))
    columns = ("author", "author__key", "author__name", "author__own", "domain", "channel", "outlet", "outlet__key")
    signed = Article.objects.exclude(author=None)
    wanted: dict[tuple[Any, ...], dict[str, list[tuple[str, int]]]] = {}
    for author, key, name, own, domain, channel, outlet, place in signed.values_list(*columns).distinct().iterator():
        scoped = outlet and channel in ("", "news", "blog", "forum", "review") and is_local(name, key, channel)
        new_key = f"{key} @ {place}"[:400] if scoped else key
        wanted.setdefault((author, key, name, own, domain), {}).setdefault(new_key, []).append((channel, outlet))

    renamed, split_in = [], set()
    for (author, key, name, own, domain), places in wanted.items():
        kept = key if key in places else min(places)
        if kept != key:
            renamed.append(Author(pk=author, key=kept))
        for new_key in sorted(places.keys() - {kept}):
            namesake, _ = Author.objects.get_or_create(
                domain_id=domain, key=new_key, defaults={"name": name, "own": own}
            )
            for channel, outlet in places[new_key]:
                Article.objects.filter(author=author, channel=channel, outlet=outlet).update(author=namesake)
            split_in.add(domain)
    Author.objects.bulk_update(renamed, ["key"], batch_size=500)
    # Experts and authority follow the revision.
    Domain._base_manager.filter(pk__in=split_in).update(revision=F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0008_readings_and_ratings")]
    operations = [migrations.RunPython(split_authors)]
