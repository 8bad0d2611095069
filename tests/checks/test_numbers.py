import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("source", "translation", "language"),
    [
        ("Pay 1,234.50 now", "1.234,50 jetzt zahlen", "de"),
        ("Pay 1,234.50 now", "Payez 1\u202f234,50", "fr"),
        ("Pay 1,234.50 now", "1’234.50 zahlen", "de-CH"),
        ("1500 rpm", "1.500 U/min", "de"),
        ("1,500 rpm", "1.500 rpm", None),
        ("1,500 rpm", "1,500 rpm", "es-MX"),
        ("1.250 mg", "1,250 mg", "es"),
        ("Pay 5.00", "5 zahlen", "de"),
        ("From 3 to 12", "Bis 12, ab 3", "de"),
        ("Page 5, 100 words", "Seite 5 100 Wörter", "de"),
        ("10-20 days at -5 °C", "10–20 Tage bei −5 °C", "de"),
        ("10-20 days", "10 -20 Tage", "de"),
        ("Page 25", "صفحة ٢٥", "ar"),
        ("Page 25", "２５ページ", "ja"),
        ("20% of it", "20 % davon", "de"),
        ("49 m², 1½ cups", "49 m2, 1 1/2 Tassen", "de"),
        ("On 03/12/2024.", "Am 12.3.2024.", "de"),
        ("On 03/12/24.", "Am 2024-03-12.", "de"),
        ("On 13th May 2016", "Dne 13. 5. 2016", "cs"),
        ("By 31 December", "Bis 31.12.", "de"),
        ("On March 3, 2024", "2024年3月3日に", "ja"),
        ("In October", "10월에", "ko"),
        ("At 6 p.m.", "Um 18 Uhr", "de"),
        ("At 4.30pm", "À 16 h 30", "fr"),
        ("At 20.45", "A las 20:45", "es"),
        ("In the 1960s", "V šedesátých letech", "cs"),
        ("In the 1960s", "In den 60ern", "de"),
        ("12 of its 14", "dvanácti ze čtrnácti", "cs"),
        ("The 15th week", "La decimoquinta semana", "es"),
        ("Aged fifty-one", "Mit 51", "de"),
        ("A hundred times", "100 Mal", "de"),
        ("3 times", "三回", "ja"),
        ("Once a day", "1日1回", "ja"),
        ("The 19th century", "El siglo XIX", "es"),
        ("1.4 billion", "1.400 millones", "es"),
        ("2 to 3 billion", "de 2000 a 3000 millones", "es"),
        ("300 thousand", "300.000", "de"),
        ("$5bn", "5.000 Mio. $", "de"),
        ("30,000 people", "3万人", "zh"),
        ("32 yards at 68 °F", "29 Meter bei 20 °C", "de"),
        ("10 miles", "10 Meilen (16 km)", "de"),
        ("Annex 1 applies if Annex 1 is signed", "Anhang 1 gilt, wenn er signiert ist", "de"),
    ],
)
def test_a_number_may_be_written_the_local_way(faults, source, translation, language):
    assert "numbers" not in faults(source, translation, language)


@pytest.mark.parametrize(
    ("source", "translation", "detail"),
    [
        ("Tighten to 35 Nm", "Mit 53 Nm anziehen", "35 became 53"),
        ("Take 2", "Nimm", "2 is missing"),
        ("Take 2", "Nimm drei", "2 is missing"),
        ("Take 6", "Nimm sechzig", "6 is missing"),
        ("Take 6", "Nimm sechshundert", "6 is missing"),
        ("Take some", "Nimm 2", "2 is added"),
        ("Take a 7", "Nimm eine 1", "7 became 1"),
        ("Annex 1 or Annex 1", "Anhang 1 oder Anhang", "1 is missing"),
        ("2 by 2", "2 mal", "2 is missing"),
        ("1.5 mg", "15 mg", "1.5 became 15"),
        ("1.5 mg", "5,1 mg", "1.5 became 5,1"),
        ("1.05 mg", "1,5 mg", "1.05 became 1,5"),
        ("0.125 mg", "125 mg", "0.125 became 125"),
        ("1.250 mg", "1250 mg", "1.250 became 1250"),
        ("1,500 mg", "1,500 mg", "1,500 is another number in the target language"),
        ("At -5 °C", "Bei 5 °C", "-5 became 5"),
        ("Version 1.2.3", "Version 3.2.1", "1.2.3 became 3.2.1"),
        ("Version 1.2.10", "Version 2.1.10", "1.2.10 became 2.1.10"),
        ("On 13th May 2016", "Am 13.6.2016", "6 is added"),
        ("At 6 p.m.", "Um 16 Uhr", "6 p.m became 16"),
        ("3 million", "30.000", "3 became 30.000"),
        ("10 miles", "25 km", "10 became 25"),
        ("Part A-400", "Teil A-401", "400 became 401"),
    ],
)
def test_a_changed_number_is_a_fault(faults, source, translation, detail):
    assert faults(source, translation, "de-DE", "en-GB")["numbers"] == detail


@given(st.integers(0, 10**12), st.integers(0, 10**12))
def test_grouped_amounts_agree_only_when_equal(faults, cents, other):
    def german(amount):
        return f"{amount / 100:,.2f}".translate(str.maketrans(",.", ".,"))

    english = f"{cents / 100:,.2f}"
    assert not faults(english, german(cents))
    assert bool(faults(english, german(other))) == (cents != other)


@given(st.text("0123456789.,-:' ٣½<>/b{}%sphm", min_size=1))
def test_a_copy_has_the_same_numbers_and_tags(faults, text):
    assert not faults(text, text, "en")
