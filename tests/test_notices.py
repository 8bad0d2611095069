import pickle

from xliffeval.notices import File, Notice, Person, about

HELD = Notice(
    "held",
    "{rows:#segment} of {people:q} are held. Use --pay-held.",
    rows=1200,
    people=[Person(f"{{--x}}{number}") for number in range(7)],
)


def test_a_notice_is_its_command_line_sentence():
    names = ", ".join(f"“{{--x}}{number}”" for number in range(5))
    assert f"1,200 segments of {names} and 2 more are held. Use --pay-held." == HELD


def test_it_keeps_its_data_inside_another_and_between_processes():
    notice = pickle.loads(pickle.dumps(about("a.xlf", HELD)))
    assert (notice.kind, notice.options, notice.concerns(File)) == ("held", ["pay-held"], ["a.xlf"])
    assert len(notice.concerns(Person)) == 7


def test_the_users_names_can_be_changed_inside_another_notice():
    hidden = about("a.xlf", HELD).with_private(lambda value: type(value)("?"))
    assert hidden.startswith("?: 1,200 segments of “?”, “?”")
