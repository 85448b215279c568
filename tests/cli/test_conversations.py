import pytest

from benchmarks.conversations.simulated import exchanging, write_messages

pytestmark = pytest.mark.processes


def test_simulated_posts_go_through_as_text(program, tmp_path):
    simulation = exchanging(0, groups=2, loners=5, posts=12)
    write_messages(simulation.messages, tmp_path / "posts.csv")
    result = program.json("conversations", "posts.csv", "--rank", 5, "--format", "json")
    assert [theme["tensor"] for theme in result["themes"]] == ["replies"] * 5
    for mode in ("authors", "recipients"):
        assert simulation.found([[one["name"] for one in theme[mode]] for theme in result["themes"]]) == 1
    weights = [day["weight"] for day in result["themes"][0]["days"]]
    assert weights == sorted(weights, reverse=True)
    assert {thread["id"] for thread in result["threads"]} == {
        str(m.key) for m in simulation.messages if m.thread is None
    }
    assert len({thread["community"] for thread in result["threads"]}) == 5


def test_thin_data_is_called_so(program, tmp_path):
    (tmp_path / "few.csv").write_text("title,author,engagement\nKettles boil,Ann,3\nLids rattle,Bob,9\n")
    done = program.run("conversations", "few.csv", "--format", "text")
    assert "post only once" in done.stderr
    assert done.stdout.startswith("Engaged with 1: Bob.")


def test_a_bad_rank_is_refused_before_anything_is_read(program):
    assert program.refusal("conversations", "missing.csv", "--rank", 0) == "The rank must be from 1 to 100."
