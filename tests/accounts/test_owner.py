import pytest

from socialminer.accounts.owner import create_owner, owner_token
from socialminer.accounts.teams import teams_of
from socialminer.errors import UserError


def test_the_link_works_once_and_gives_the_domains_that_commands_made(domain):
    token = owner_token()
    with pytest.raises(UserError):
        create_owner("guessed", "intruder", "a long password")
    assert teams_of(create_owner(token, "owner", "a long password")).get() == domain.team
    assert owner_token() is None
    with pytest.raises(UserError, match="used already"):
        create_owner(token, "second", "a long password")
