import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest

import xliffeval
from xliffeval.metrics import ter


@pytest.fixture
def compare(tmp_path):
    def write(name, lines):
        path = tmp_path / f"{name}.txt"
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path

    def run(engines, *references, **options):
        return xliffeval.compare(
            [write(name, lines) for name, lines in engines.items()],
            reference=[write(f"reference-{n}", lines) for n, lines in enumerate(references)],
            **options,
        )

    return run


def column(result, key, table="engines"):
    return {row["engine"]: row[key] for row in result[table]}


def sentences(seed, size, noise):
    """Variations on the same sentences, whatever the seed."""
    base, rng = random.Random(0), random.Random(seed)
    words = ["der", "Die", "die", "Pumpe", "läuft,", "3.5", "nicht", "an.", "(leer)", "Öl-Stand"]
    for _ in range(size):
        text = [
            rng.choice(words) if rng.random() < noise else word
            for word in base.choices(words, k=base.randint(2, 14))
            if rng.random() > noise / 3
        ]
        cut = rng.randrange(len(text) + 1) if rng.random() < noise else 0
        yield " ".join(text[cut:] + text[:cut]) or "leer"


# Rossi and Carré (2022), "How to choose a suitable neural machine translation solution", 2.5.
CHAPTER = {
    "A": ["Le bloc-batterie est fixé à l'émetteur-récepteur."],
    "B": ["La batterie est fixée à l'émetteur-récepteur."],
    "D": ["Le bloc-piles est fixé à l'émetteur-récepteur."],
}


@pytest.mark.parametrize(
    ("key", "expected", "within"),
    [
        ("precision", [55.6, 75, 44.4], 0.05),
        ("recall", [62.5, 75, 50], 0.05),
        ("f", [58.8, 75, 47.1], 0.05),
        ("ter", [50, 25, 62.5], 0),
        ("wer", [50, 25, 62.5], 0),
        ("bleu", [14.54, 30.74, 14.54], 0.005),
        ("chrf", [63.96, 68.87, 49.20], 0.005),
        ("substitutions", [3, 2, 4], 0),
        ("deletions", [1, 0, 1], 0),
        ("insertions", [0, 0, 0], 0),
        ("shifts", [0, 0, 0], 0),
    ],
)
def test_the_chapters_worked_example(compare, key, expected, within):
    reference = ["La batterie est installée sur l'émetteur-récepteur."]
    result = compare(CHAPTER, reference, tokenize="words", chrf_beta=3)
    assert column(result, key) == pytest.approx(dict(zip("ABD", expected, strict=True)), abs=within)


def test_the_chapters_hter(compare):
    result = compare(CHAPTER, CHAPTER["B"], tokenize="words")
    assert column(result, "ter") == {"A": 37.5, "B": 0, "D": 50}


def test_words_keep_their_marks_and_numbers(compare):
    result = compare({"a": ["«हिन्दी» 3.5 l’eau"]}, ["हिन्दी 35 L'eau!"], tokenize="words")
    assert column(result, "ter") == {"a": 25}


@pytest.mark.parametrize(("references", "beta"), [(1, 2), (2, 1), (3, 3), (5, 0.5)])
def test_corpus_scores_equal_sacrebleus(compare, references, beta):
    engines = {name: list(sentences(name, 60, 0.3)) for name in "ab"}
    wanted = [list(sentences(seed, 60, 0.3)) for seed in range(references)]
    engines["a"][3] = wanted[-1][5] = ""
    result = compare(engines, *wanted, chrf_beta=beta)
    for key, metric in {"bleu": BLEU(), "chrf": CHRF(beta=beta), "ter": TER()}.items():
        expected = {name: metric.corpus_score(text, wanted).score for name, text in engines.items()}
        assert column(result, key) == expected


def test_a_reference_that_lacks_a_segment_is_passed_over_there(tmp_path):
    texts = {name: list(sentences(name, 30, 0.4)) for name in ("engine", "first", "second")}
    texts["first"][::3] = [None] * 10
    for name, lines in texts.items():
        rows = (json.dumps({"id": n, "target": line}) for n, line in enumerate(lines))
        (tmp_path / f"{name}.jsonl").write_text("\n".join(rows))
    paths = [tmp_path / f"{name}.jsonl" for name in texts]
    (row,) = xliffeval.compare(paths[0], reference=paths[1:])["engines"]
    ours, *theirs = texts.values()
    expected = [metric.corpus_score(ours, theirs).score for metric in (BLEU(), CHRF(), TER())]
    assert [row["bleu"], row["chrf"], row["ter"]] == expected


def test_wer_is_summed_word_distance_over_summed_words(compare):
    ours, theirs = list(sentences(1, 50, 0.3)), list(sentences(2, 50, 0))
    edits = sum(map(Levenshtein.distance, map(str.split, ours), map(str.split, theirs)))
    expected = 100 * (edits / len(" ".join(theirs).split()))
    assert column(compare({"a": ours}, theirs), "wer") == {"a": expected}


def test_the_bootstrap_agrees_with_sacrebleus(compare, monkeypatch):
    monkeypatch.delenv("SACREBLEU_SEED", raising=False)
    monkeypatch.setattr("xliffeval.workflows.compare.bootstrap._DRAWS", 7001)
    noise = {"best": 0.2, "close": 0.24, "poor": 0.6}
    engines = {name: list(sentences(name, 81, share)) for name, share in noise.items()}
    wanted = list(sentences(0, 81, 0))
    result = compare(engines, wanted)
    ranked = [(row["engine"], engines[row["engine"]]) for row in result["engines"]]
    metrics = {"bleu": BLEU(), "chrf": CHRF(), "ter": TER()}
    _, theirs = PairedTest(ranked, metrics, [wanted], test_type="bs", n_samples=1000)()
    for key, name in {"bleu": "BLEU", "chrf": "chrF2", "ter": "TER"}.items():
        halves = [(row[f"{key}_high"] - row[f"{key}_low"]) / 2 for row in result["engines"]]
        assert halves == pytest.approx([each.ci for each in theirs[name]], abs=1e-4)
        p_values = [row["p"] for row in result["significance"] if row["metric"] == key]
        assert p_values == pytest.approx([each.p_value for each in theirs[name][1:]])
    assert {row["verdict"] for row in result["significance"] if row["engine"] == "poor"} == {
        "worse"
    }


def test_identical_engines_do_not_differ(compare):
    text = list(sentences(1, 30, 0.3))
    result = compare({"a": text, "b": text}, list(sentences(0, 30, 0)))
    assert {(row["p"], row["verdict"]) for row in result["significance"]} == {(1, "unclear")}
    assert result["differences"] == []
    assert "Level on chrF: “a”, “b”." in result.findings


def test_a_few_segments_get_no_intervals(compare):
    result = compare(CHAPTER, CHAPTER["B"])
    assert result["significance"] == []
    assert set(column(result, "chrf_low").values()) == {None}


def test_edits_by_kind(compare):
    result = compare(
        {"a": ["d e a b c", "a x c", "a c", "a b c y z"]}, ["a b c d e", *["a b c"] * 3]
    )
    assert result["edits"] == [
        {"engine": "a", "insertions": 1, "deletions": 2, "substitutions": 1, "shifts": 1}
    ]


@given(st.lists(st.tuples(st.text("abcd", max_size=14), st.text("abcd", max_size=14)), min_size=1))
def test_the_kinds_add_up_to_ters_edits(pairs):
    sides = list(zip(*pairs, strict=True))
    operations = ter.operations(*sides)
    assert sum(operations).tolist() == ter.edits(*sides).tolist()
    assert min(kind.min() for kind in operations) >= 0


def test_type_token_ratio(compare):
    text = ["The lexicographer observed the conflagration."]
    result = compare({"a": text}, text)
    assert (column(result, "ttr"), column(result, "sttr")) == ({"a": 80}, {"a": None})

    words = [f"w{n % 100}" for n in range(1000)] + [f"w{n % 300}" for n in range(1500)]
    text = [" ".join(words[start : start + 10]) for start in range(0, 2500, 10)]
    result = compare({"a": text}, text)
    assert (column(result, "ttr"), column(result, "sttr")) == ({"a": 12}, {"a": 20})


def test_corrections_and_glossary(compare):
    result = compare(
        {"a": ["Le bloc-piles est neuf.", "Changez le bloc-piles.", "bloc-piles vide", "le chat"]},
        ["La batterie est neuve.", "Changez la batterie.", "bloc-piles vide", "la chatte"],
    )
    rows = [tuple(row.values())[1:] for row in result["corrections"]]
    assert sorted(rows) == [
        ("bloc-piles", "batterie", 2, pytest.approx(200 / 3)),
        ("le", "la", 2, 100),
    ]
    assert column(result, "correction", "glossary") == {"a": "batterie"}


def test_corrections_in_japanese(compare):
    result = compare(
        {"a": ["電池を外す。", "新しい電池です。"]},
        ["バッテリーを外す。", "新しいバッテリーです。"],
    )
    assert [(row["output"], row["correction"]) for row in result["glossary"]] == [
        ("電池", "バッテリー")
    ]


def test_segments_where_engines_differ_most(compare):
    wanted = ["one two three", "four five six", "seven eight nine"]
    result = compare(
        {"a": wanted, "b": ["one two three", "four five ten", "0"]}, wanted, rank_by="ter"
    )
    rows = [(row["id"], row["engine"], row["suggestion"]) for row in result["differences"]]
    assert rows == [
        ("3", "a", wanted[2]),
        ("3", "b", "0"),
        ("2", "a", wanted[1]),
        ("2", "b", "four five ten"),
    ]
    assert result["differences"][0]["spread"] == 100


def test_the_sample_by_domain(cli, samples, tmp_path):
    folder = samples / "compare"
    engines = [folder / f"{name}.txt" for name in ("alpha", "beta", "gamma")]
    options = "--labels", folder / "domains.csv", "--by", "Domain", "--json", "-o", "rows.jsonl"
    run = cli("compare", "--reference", folder / "reference.txt", *engines, *options)
    shop = {
        r["engine"]: r["bleu"] for r in json.loads(run.stdout)["groups"] if r["domain"] == "shop"
    }
    wanted = (folder / "reference.txt").read_text("utf-8").splitlines()[16:]
    assert shop == {
        path.stem: BLEU().corpus_score(path.read_text("utf-8").splitlines()[16:], [wanted]).score
        for path in engines
    }
    assert len((tmp_path / "rows.jsonl").read_text("utf-8").splitlines()) == 90


def test_no_text_leaves_no_words(cli, samples, tmp_path):
    folder = samples / "compare"
    files = folder / "reference.txt", folder / "alpha.txt", folder / "gamma.txt"
    run = cli("compare", "-r", *files, "--json", "--no-text", "-o", "rows.csv")
    assert run.exit_code == 0
    assert "Dichtung" not in run.stdout + (tmp_path / "rows.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "options",
    [{"chrf_beta": 0}, {"resamples": 5}, {"by": "colour"}, {"by": "engine"}, {"seed": -1}],
)
def test_wrong_options(compare, options):
    with pytest.raises(xliffeval.UsageError):
        compare(CHAPTER, CHAPTER["B"], **options)


MIXED = [
    "“泵”的3.5倍，",
    "«Öl»",
    "¿qué?",
    "1,000",
    "ポンプ。",
    "a—b",
    "€5",
    "läuft.",
    "&amp;",
    "请",
]


def mixed(seed):
    rng = random.Random(seed)
    return [
        "".join(rng.choice(MIXED) + rng.choice(["", " "]) for _ in range(12)) for _ in range(25)
    ]


@pytest.mark.parametrize("tokenize", ["intl", "zh", "char"])
def test_sacrebleus_tokenisers_give_its_bleu_and_its_signature(compare, tokenize):
    output, *references = map(mixed, range(3))
    result = compare({"a": output}, *references, tokenize=tokenize)
    metric = BLEU(tokenize=tokenize)
    theirs = metric.corpus_score(output, references, n_bootstrap=1000)
    assert result["engines"][0]["bleu"] == theirs.score > 0
    assert result.signature["sacrebleu_bleu"] == f"BLEU|{metric.get_signature()}"


def test_only_scores_that_equal_sacrebleus_are_signed_as_such(compare):
    output, reference = (list(sentences(seed, 5, 0.3)) for seed in (1, 2))
    signature = compare({"a": output}, reference).signature
    for key, metric in {"bleu": BLEU(), "chrf": CHRF(), "ter": TER()}.items():
        name = metric.corpus_score(output, [reference]).name
        assert signature[f"sacrebleu_{key}"] == f"{name}|{metric.get_signature()}"
    assert "sacrebleu_ter" not in compare({"a": output}, reference, tokenize="words").signature
    chinese = compare({"a": mixed(1)}, mixed(2)).signature
    assert [key for key in chinese if "sacrebleu" in key] == ["sacrebleu_chrf"]
