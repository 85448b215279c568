"""What `import` is told about its files, and what it says that it assumed."""


def test_reviews_are_read_in_the_domains_zone_and_count_for_their_brand(program):
    (program.folder / "a.csv").write_text("Review,Stars,Posted\nIt leaks,1,2024-03-01 00:30\n", encoding="utf-8")
    command = ("import", "a.csv", "--domain", "Kettles", "--time-zone", "America/New_York")
    assert "no brand called “Brewo”" in program.refusal(*command, "--query", "voltra", "--brand", "Brewo")
    assert "read in the zone America/New_York" in program.run(*command, "--brand", "Voltra").stderr
    (article,) = program.json("report", "--domain", "Kettles")["articles"]
    assert (article["published"], article["sentiment"]) == ("2024-03-01T05:30:00Z", "negative")
