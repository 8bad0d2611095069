import pytest

from xliffeval.languages import language_tag, memoq_language, same_language, windows_language


@pytest.mark.parametrize(
    ("code", "tag"),
    [("EN_us", "en-US"), ("ger-at", "de-AT"), ("DEU", "de"), ("tgl", "tl"), ("fil", "fil")],
)
def test_codes_are_spelled_one_way(code, tag):
    assert language_tag(code) == tag
    assert same_language(code, tag)


def test_memoq_has_a_code_of_its_own_for_bokmal():
    assert (memoq_language("nnb"), memoq_language("fre-CA")) == ("nb", "fr-CA")


@pytest.mark.parametrize(
    ("lcid", "tag"),
    [
        (1031, "de-DE"),
        (1107, "km-KH"),
        (1109, "my-MM"),
        (9242, "sr-Latn-RS"),
        (22538, "es-419"),
        (7, "de"),
        (0x7C1A, None),
        (4096, None),
    ],
)
def test_windows_language_ids(lcid, tag):
    assert windows_language(lcid) == tag
