"""No guess puts contact details or the team's remarks where a report quotes them. All people are invented."""

import pytest

ANSWER = "The lid is loose in week {}"
REMARK = "Probably fake and written by staff {}"


def form(**columns):
    rows = ("\t".join(value.format(n) for value in columns.values()) for n in range(6))
    return "\n".join(["\t".join(columns), *rows])


@pytest.mark.parametrize("question", ["What do you think of the kettle?", "Comments", "Mit gondol"])
@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("If we may call you about this, how can we reach you?", "Ask for me at the front desk {}"),
        ("Anything for the prize draw?", "Call me on 07700 90010{} after six"),
        ("Anything for the prize draw?", "It is (202) 555-010{} in the day"),
        ("Follow-up", "Please write to ann{}@mail.example instead"),
        ("Where do we send the voucher?", "1{} old mill road, little whinging"),
        ("What is your home address?", "the flat over the bakery {}"),
        ("Analyst comments (internal)", REMARK),
        ("internal_comment", REMARK),
        ("Comments from the analyst", REMARK),
        ("What we made of this answer (for office use)", REMARK),
        ("Interne Anmerkungen", REMARK),
        ("Notes", REMARK),
    ],
)
def test_private_columns_stay_out_of_the_text(read, remarks, question, header, value):
    content = form(**{header: value, question: ANSWER})
    assert [(row.title, row.text) for row in read(content)] == [("", ANSWER.format(n)) for n in range(6)]
    assert f"own remarks: “{header}”." in remarks(content)


@pytest.mark.parametrize(
    "question",
    [
        "What do you like about your phone?",
        "Why did you contact us?",
        "How could we address your concerns?",
        "Any comments for the team?",
        "What did you think of our staff?",
        "How could we improve internal communication?",
        "Any notes?",
    ],
)
def test_questions_about_phones_and_staff_are_ordinary(read, question):
    content = form(**{"Why?": ANSWER, question: "It took far too long on day {}"})
    assert read(content)[2].text == "The lid is loose in week 2\nIt took far too long on day 2"


@pytest.mark.parametrize("contact", ["ann{}@mail.example", "+44 7700 90010{}", "0770090010{}", "202-555-010{}"])
def test_a_contact_is_no_byline(read, contact):
    assert {row.author for row in read(form(Username=contact, Review=ANSWER))} == {""}
    assert read(form(Username=contact, Name="Ann Lee{}", Review=ANSWER))[0].author == "Ann Lee0"
    mixed = form(Username="teafan{}", Review=ANSWER) + f"\n{contact.format(1)}\tIt leaks"
    assert [row.author for row in read(mixed)[-2:]] == ["teafan5", ""]


def test_the_analyst_may_choose_a_private_column(read, remarks):
    content = form(Username="ann{}@mail.example", Review=ANSWER, Notes=REMARK, Day="2026-01-1{}")
    chosen = (("text", "Notes"), ("author", "Username"))
    first = read(content, columns=chosen)[0]
    assert (first.author, first.text) == ("ann0@mail.example", REMARK.format(0))
    assert "Left out" not in remarks(content, columns=chosen)


def test_messages_and_ids_may_look_like_contacts(read):
    first = read(form(review_id="0012345678{}", Message="Nobody answers on 020 7946 000{}"))[0]
    assert (first.local_id, first.text) == ("00123456780", "Nobody answers on 020 7946 0000")


def test_the_account_names_every_joined_column_in_full(remarks):
    questions = [f"Thinking of the last time that you used the kettle, what about part {n}?" for n in range(7)]
    account = remarks(form(**dict.fromkeys(questions, ANSWER)))
    assert all(question in account for question in questions)
