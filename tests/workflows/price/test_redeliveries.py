import pytest

import xliffeval
from tests.memoq_files import unit
from tests.memoq_files import write as write_memoq
from xliffeval import InputError

SOURCES = [f"sentence {number}" for number in range(10)]


def deliver(path, names, target="Satz", sources=SOURCES):
    """One letter for each segment: who confirmed it, or - for an untouched draft."""
    write_memoq(
        path,
        [
            unit(n, source, "MT", suggestion="MT", status="PartiallyEdited")
            if name == "-"
            else unit(n, source, target, 5, name, suggestion="MT")
            for n, (source, name) in enumerate(zip(sources, names, strict=True))
        ],
    )


def price(folder):
    return xliffeval.price(folder, per_word=1, vendor="agency")


def test_a_corrected_delivery_is_not_paid_twice(write, samples, tmp_path):
    text = (samples / "pricing/deliveries/vendor-b/kettle.docx.sdlxliff").read_text("utf-8")
    write("job/first.sdlxliff", text)
    write("job/final.sdlxliff", text.replace("tartre", "calcaire"))
    with pytest.raises(InputError, match="paid twice"):
        xliffeval.price(tmp_path / "job", per_word=0.1)


@pytest.mark.parametrize(
    ("first", "final", "sources"),
    [
        ("aaa-------", "aaaaaaaaaa", SOURCES),
        ("aaaaaaaaaa", "aaaaaaaabb", SOURCES),
        ("aaaaaaaaaa", "aaaaaaaaaaa", ["sentence", "0", *SOURCES[1:]]),
    ],
    ids=["finished", "corrected by a colleague", "split"],
)
@pytest.mark.parametrize("name", ["0", "2"])
def test_nor_is_one_that_has_changed_more(tmp_path, first, final, sources, name):
    deliver(tmp_path / "1.mqxliff", first)
    deliver(tmp_path / f"{name}.mqxliff", final, "Satz!", sources)
    with pytest.raises(InputError, match="paid twice"):
        price(tmp_path)


def test_the_halves_of_a_split_job_are_both_paid(tmp_path):
    deliver(tmp_path / "1.mqxliff", "aaaaa-----")
    deliver(tmp_path / "2.mqxliff", "-----aaaaa")
    result = price(tmp_path)
    assert result["totals"][0]["amount"] == 20
    assert not any("both are paid" in warning for warning in result.warnings)


def test_pages_with_one_name_and_one_menu_are_both_paid(tmp_path):
    deliver(tmp_path / "1.mqxliff", "a" * 10)
    deliver(tmp_path / "2.mqxliff", "a" * 10, sources=[*SOURCES[:6], *"wxyz"])
    assert price(tmp_path)["totals"][0]["amount"] == 36


def test_two_peoples_versions_are_both_paid_with_a_warning(tmp_path):
    deliver(tmp_path / "1.mqxliff", "a" * 10)
    deliver(tmp_path / "2.mqxliff", "b" * 10)
    result = price(tmp_path)
    assert result["totals"][0]["amount"] == 40
    assert "both are paid to one vendor" in result.warnings[0]
    assert not xliffeval.price(tmp_path, per_word=1).warnings
