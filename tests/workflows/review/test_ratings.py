"""`review ratings`, on tables small enough to work out by hand."""

import pytest

from xliffeval import InputError, UsageError, review_ratings

LONG = """id,engine,rater,criterion,score
1,A,x,adequacy,4
1,B,x,adequacy,2
2,A,x,adequacy,3
2,B,x,adequacy,3
1,A,y,adequacy,3
1,B,y,adequacy,1
2,A,y,adequacy,1
2,B,y,adequacy,2
"""


@pytest.fixture
def table(tmp_path):
    def write(text, name="ratings.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def means(result):
    return {row["engine"]: row["mean"] for row in result["engines"]}


def test_means_z_scores_and_wins(table):
    result = review_ratings(table(LONG))
    assert means(result) == {"A": 2.75, "B": 2.0}
    # x has mean 3 and variance 2/3; y has mean 1.75 and variance 11/12.
    z = (1 / (2 / 3) ** 0.5 + 0.5 / (11 / 12) ** 0.5) / 4
    assert [row["z"] for row in result["engines"]] == pytest.approx([z, -z])
    (duel,) = result["wins"]
    assert [duel[key] for key in ("engine", "wins", "ties", "losses")] == ["A", 2, 1, 1]
    assert duel["difference"] == 0.75
    assert result["engines"][0]["wins_percent"] == 62.5
    assert "may be chance" in result.findings[0]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("seg_id;System;Rater 1;Rater 2\n1;A;4;3\n1;B;2;1\n2;a;3;1\n2;B;3;2\n3;B;;n/a\n", {}),
        (
            "id,engine,x,y,note\n1,A,4,3,\n1,B,2,1,\n2,A,3,1,\n2,B,3,2,ok\n",
            {"wide": {"rater": "x,y"}},
        ),
        ("id,rater,A,B\n1,x,4,2\n2,x,3,3\n1,y,3,1\n2,y,1,2\n", {"wide": {"engine": "A,B"}}),
        (LONG.replace(",criterion,score", ",note,Adequacy"), {}),
        (LONG.replace("id,", "source,"), {}),
        (LONG.replace("2,A,y", "2,Ａ,Y."), {}),
        (LONG.replace("score", "Mark"), {"columns": {"score": "mark"}}),
    ],
)
def test_other_layouts_give_the_same_figures(table, text, options):
    result, plain = review_ratings(table(text, "other.csv"), **options), review_ratings(table(LONG))
    assert means(result) == means(plain)
    assert result["agreement"][0]["kappa"] == plain["agreement"][0]["kappa"]


def test_a_table_of_nothing_but_scores(table):
    result = review_ratings(table("Trial of May\nMT,HT\n1,3\n2,4\n"), wide={"engine": "MT,HT"})
    assert means(result) == {"HT": 3.5, "MT": 1.5}


def test_low_ranks_win_and_agreement_is_on_the_order(table):
    text = "id,engine,rater,rank\n1,A,x,1\n1,B,x,2\n1,A,y,1\n1,B,y,3\n"
    text += "2,A,x,2\n2,B,x,2\n2,A,y,1\n2,B,y,1\n"
    result = review_ratings(table(text))
    assert list(means(result).items()) == [("A", 1.25), ("B", 2.0)]
    assert (result["wins"][0]["wins"], result["agreement"][0]["kappa"]) == (2, 1)
    assert next(iter(means(review_ratings(table(LONG), lower_is_better="adequacy")))) == "B"


def test_ids_that_start_again_in_each_domain_are_different_segments(table):
    result = review_ratings(table("domain,id,rater,score\nlaw,1,x,1\nnews,1,x,4\nnews,2,x,2\n"))
    assert result["engines"][0]["segments"] == 3
    assert {row["domain"]: row["mean"] for row in result["domains"]} == {"law": 1, "news": 3}
    assert result["agreement"] == []


def test_a_strict_rater_does_not_decide_the_z_ranking(table):
    text = "id,engine,rater,score\n1,A,x,50\n2,A,x,40\n3,B,x,10\n4,A,y,100\n5,B,y,90\n6,B,y,95\n"
    result = review_ratings(table(text))
    assert next(iter(means(result))) == "B"
    assert any("“A” is best on score instead" in finding for finding in result.findings)


def test_a_long_scale_is_cut_into_bands_for_kappa(table):
    path = table("id,rater 1,rater 2\n1,0,19\n2,20,39\n3,80,100\n4,59,60\n")
    assert review_ratings(path)["agreement"][0]["exact"] == 75
    assert review_ratings(path, bins=2)["agreement"][0]["exact"] == 100


def test_too_many_pairs_are_refused_at_once(table):
    rows = "".join(f"1,engine {n},3\n" for n in range(11_000))
    with pytest.raises(InputError, match="Check the engine column"):
        review_ratings(table("id,engine,score\n" + rows))


def test_a_repeated_rating_counts_once(table):
    result = review_ratings(table(LONG + "1,A,x,adequacy,2\n"))
    assert means(result)["A"] == 2.5
    assert "again" in result.warnings[0]


def test_files_as_raters_copies_and_versions(table, tmp_path):
    table("id,score\n1,4\n2,1\n", "x.csv")
    table("id,score\n1,4\n2,1\n", "y.csv")
    assert review_ratings(tmp_path, file_names="rater")["agreement"][0]["kappa"] == 1
    assert review_ratings(tmp_path)["engines"][0]["ratings"] == 2
    table("id,score\n1,4\n2,2\n", "y.csv")
    with pytest.raises(InputError, match="both judge segment 1"):
        review_ratings(tmp_path)


def test_a_bad_file_is_named_and_the_rest_is_read(table):
    result = review_ratings([table(LONG), table("id,score\n1,good\n", "bad.csv")])
    assert "bad.csv: row 2, column score" in result.failures[0]
    assert means(result)["A"] == 2.75


def test_ratings_meet_their_post_edits(table):
    ratings = table(
        "id,engine,score\n" + "".join(f"{n},A,{n}\n{n},B,{5 - n}\n" for n in range(1, 5))
    )
    for engine, kept in (("A", (1, 2, 3, 4)), ("B", (4, 3, 2, 1))):
        rows = [
            f"{n},a b,{'w ' * k + 'x ' * (4 - k)},w w w w,{9 - k}" for n, k in enumerate(kept, 1)
        ]
        table("\n".join(["id,source,suggestion,target,seconds", *rows, ""]), f"{engine}.csv")
    result = review_ratings(ratings, edits=[ratings.with_stem("A"), ratings.with_stem("B")])
    found = {row["measure"]: (row["outputs"], row["pearson"]) for row in result["correlations"]}
    assert found["ter"] == found["seconds_per_word"] == (8, pytest.approx(-1))
    with pytest.raises(InputError, match="No rated output is in --edits"):
        review_ratings(ratings, edits=table("id,suggestion,target\n1,a,b\n", "other.csv"))


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        (LONG, {"scale": "1-3"}, InputError, "segment 1 has the adequacy 4, outside"),
        (LONG, {"scale": "4"}, UsageError, "lowest and highest"),
        (LONG, {"by": "score"}, UsageError, "name of a figure"),
        (LONG, {"raters": "z"}, UsageError, "There are: x, y"),
        (LONG, {"by": "genre"}, UsageError, "no column genre"),
        (LONG, {"columns": {"judge": "rater"}}, UsageError, "knows no “judge”"),
        (LONG.replace("2,B,x", "2,,x"), {}, InputError, "engine is empty in 1 row of 8"),
        ("id,Ann,Bo\n1,2,3\n", {}, InputError, "--wide rater="),
        ("engine,score\nA,1\n", {}, InputError, "which segment"),
        ("id,score\n1,\n", {}, InputError, "nothing here is filled in"),
    ],
)
def test_refusals_name_the_cause(table, text, options, error, message):
    with pytest.raises(error, match=message):
        review_ratings(table(text), **options)
