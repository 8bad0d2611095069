"""Training, predicting, the model file and the back-end interface."""

import io
import json
import zipfile
from importlib.metadata import EntryPoint

import numpy as np
import polars as pl
import pytest

import xliffeval
from xliffeval.workflows.qe import backends, training
from xliffeval.workflows.qe.interface import Backend, Examples, Pairs
from xliffeval.workflows.qe.pairs import estimate


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("qe")


@pytest.fixture(scope="module")
def deliveries(samples, folder):
    pl.read_csv(samples / "gate/deliveries.csv").head(200).write_csv(folder / "deliveries.csv")
    return folder / "deliveries.csv"


@pytest.fixture(scope="module")
def trained(deliveries, folder):
    return xliffeval.qe_train(deliveries, output=folder / "model.qe")


@pytest.fixture(scope="module")
def model(trained, folder):
    return folder / "model.qe"


def saved(tmp_path, columns):
    pl.DataFrame(columns).write_csv(tmp_path / "rows.csv")
    return tmp_path / "rows.csv"


def test_training_reports_held_out_pearson_and_error(trained):
    (row,) = trained["accuracy"]
    scores = trained.segments["qe"].to_numpy()
    truth = 1 - np.minimum(trained.segments["ter"].to_numpy(), 100) / 100
    assert row["pearson"] == pytest.approx(np.corrcoef(scores, truth)[0, 1])
    assert row["mae"] == pytest.approx(abs(scores - truth).mean())
    assert row["mae_constant"] == pytest.approx(abs(truth - truth.mean()).mean(), abs=0.005)
    assert row["pearson"] > 0.8
    assert not row["weak"]


def test_errors_that_were_always_fixed_lower_the_score(model, samples, cli):
    cli("qe", "predict", samples / "gate/new-job.mqxliff", "--model", model, "-o", "scores.csv")
    rows = pl.read_csv("scores.csv")
    wrong = rows["suggestion"].str.contains("frijoles|terrenos|hacia abajo|corre baja")
    assert rows["qe"].is_between(0, 1).all()
    assert rows["qe"].filter(wrong).max() < rows["qe"].filter(~wrong).median()


def test_prediction_does_not_look_at_the_post_edit(model, samples, tmp_path):
    rows = pl.read_csv(samples / "gate/deliveries.csv").tail(50)
    edited = xliffeval.qe_predict(saved(tmp_path, rows), model=model)
    bare = xliffeval.qe_predict(saved(tmp_path, rows.drop("target")), model=model)
    assert edited.segments["qe"].equals(bare.segments["qe"])
    assert edited["accuracy"][0]["pearson"] > 0.8


def test_training_rows_get_the_scores_that_they_had_when_held_out(trained, model, deliveries):
    again = xliffeval.qe_predict(deliveries, model=model).segments
    assert again["qe"].equals(trained.segments["qe"])


def test_a_model_that_learnt_noise_is_called_too_weak(tmp_path):
    chance = np.random.default_rng(0)
    mt = [[f"w{word}" for word in chance.integers(0, 9999, 8)] for _ in range(120)]
    columns = {
        "source": [" ".join(words).upper() for words in mt],
        "suggestion": [" ".join(words) for words in mt],
        "target": [" ".join(words + ["more"] * chance.integers(8)) for words in mt],
    }
    rows, model = saved(tmp_path, columns), tmp_path / "noise.qe"
    assert "too weak to gate on" in xliffeval.qe_train(rows, output=model).findings[1]
    assert any("too weak" in warning for warning in xliffeval.gate(rows, model=model).warnings)


def test_only_mt_in_the_models_languages_is_scored(model, tmp_path):
    columns = {
        "source": ["Dry it."] * 3 + ["…", None],
        "suggestion": ["Séquelo."] * 3 + ["…", "Sí"],
        "origin": ["mt", "tm", "mt", "mt", "mt"],
        "target_lang": ["es-MX", "es", "fr", "es", "es"],
    }
    result = xliffeval.qe_predict(saved(tmp_path, columns), model=model)
    assert result.segments["qe"].is_not_null().to_list() == [True, False, False, True, False]
    assert "No score for 1 segment in ? > fr: the model learnt en > es." in result.warnings


def test_too_little_data_leaves_no_model(cli, samples, tmp_path):
    run = cli("qe", "train", samples / "formats/memoq.mqxliff", "-o", "model.qe")
    assert run.exit_code == 1
    assert "at least 50 different sentences" in run.stderr
    assert list(tmp_path.iterdir()) == []


def test_no_input_is_overwritten(cli, deliveries):
    assert "one of the inputs" in cli("qe", "train", deliveries, "-o", deliveries).stderr


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_model_holds_none_of_the_text(model):
    content = b"".join(members(model).values())
    for word in ("frijoles", "machine", "bandeja", "deliveries"):
        assert not any(
            word.encode(codec) in content for codec in ("utf-8", "utf-16-le", "utf-32-le")
        )


class Planted:
    def __reduce__(self):
        return open, ("planted", "w")


def pickled():
    stream = io.BytesIO()
    np.save(stream, np.array([Planted()], object))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("card", "parts", "cause"),
    [
        ({"format": 2}, {}, "later release"),
        ({"backend_version": 2}, {}, "later release"),
        ({"backend": "absent"}, {}, "“absent” is not installed"),
        ({"languages": 1}, {}, "damaged"),
        ({}, {"model/ridge.npy": b"cut"}, "damaged"),
        ({}, {"model/ridge.npy": pickled()}, "damaged"),
    ],
)
def test_a_changed_model_is_refused_and_runs_nothing(
    cli, model, samples, tmp_path, card, parts, cause
):
    content = members(model) | parts
    content["xliffeval-qe.json"] = json.dumps(json.loads(content["xliffeval-qe.json"]) | card)
    with zipfile.ZipFile("changed.qe", "w") as archive:
        for name, data in content.items():
            archive.writestr(name, data)
    run = cli("qe", "predict", samples / "gate/new-job.mqxliff", "--model", "changed.qe")
    assert run.exit_code == 1
    assert "changed.qe: " in run.stderr and cause in run.stderr
    assert not (tmp_path / "planted").exists()


@pytest.mark.parametrize(("size", "cause"), [(0, "not a model"), (5000, "cut short")])
def test_a_cut_model_is_refused(model, deliveries, tmp_path, size, cause):
    (tmp_path / "cut.qe").write_bytes(model.read_bytes()[:size])
    with pytest.raises(xliffeval.InputError, match=cause):
        xliffeval.qe_predict(deliveries, model=tmp_path / "cut.qe")


def memorize(examples, options, progress):
    if options["fallback"] < 0:
        raise RuntimeError("no such number")
    known = dict(zip(examples.pairs.sources, examples.quality.tolist(), strict=True))
    return {"known": json.dumps(known | {"": options["fallback"]}).encode()}


def recall(parts, pairs, progress):
    known = json.loads(parts["known"])
    return [known.get(source, known[""]) for source in pairs.sources]


PARROT = Backend("parrot", "Knows only its training rows", memorize, recall, {"fallback": 0.5})


@pytest.fixture
def plugins(monkeypatch):
    class Installed(EntryPoint):
        def load(self):
            return PARROT

    offered = [EntryPoint("torn", "absent:BACKEND", ""), Installed("parrot", "parrot:BACKEND", "")]
    monkeypatch.setattr("xliffeval.plugins.entry_points", lambda group: offered)
    backends.registry.cache_clear()
    yield
    backends.registry.cache_clear()


def test_a_plugin_works_beside_a_broken_one_and_cannot_flatter_itself(plugins, cli, deliveries):
    options = "--backend", "parrot", "--option", "fallback=7", "-o", "parrot.qe", "--json"
    result = json.loads(cli("qe", "train", deliveries, *options).stdout)
    assert "The plugin torn did not load" in result["warnings"][0]
    assert result["accuracy"][0]["weak"]
    gated = xliffeval.gate(deliveries, model="parrot.qe")
    assert "Left out because the model was trained on them: 180 segments." in gated.findings
    assert gated["thresholds"][-1]["cost"] == 0
    cli("qe", "predict", deliveries, "--model", "parrot.qe", "-o", "scores.csv")
    assert xliffeval.gate("scores.csv")["workflows"] == gated["workflows"]


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (("--backend", "torn"), 2, "The plugin torn did not load"),
        (("--option", "epochs=2"), 2, "has no option epochs"),
        (("--backend", "parrot", "--option", "fallback=high"), 2, "a value like 0.5"),
        (("--backend", "parrot", "--option", "fallback=-1"), 1, "parrot back-end failed"),
    ],
)
def test_trouble_with_a_back_end_is_explained(plugins, cli, deliveries, arguments, code, cause):
    run = cli("qe", "train", deliveries, "-o", "model.qe", *arguments)
    assert (run.exit_code, cause in run.stderr) == (code, True)


def test_each_language_pair_is_judged_against_its_own_constant(plugins, tmp_path):
    columns = {
        "source": [f"sentence {number}" for number in range(200)],
        "suggestion": ["a b", "a x"] * 100,
        "target": ["a b"] * 200,
        "target_lang": ["de", "fr"] * 100,
    }
    result = xliffeval.qe_train(saved(tmp_path, columns), output=tmp_path / "m", backend="parrot")
    # It says 0.5 throughout. The truth is 1 in German and 0.5 in French.
    errors = [(row["target_lang"], row["mae"], row["mae_constant"]) for row in result["accuracy"]]
    assert errors == [("de", 0.5, 0), ("fr", 0, 0)]


def test_an_archive_is_cut_to_its_latest_rows(plugins, monkeypatch, deliveries, tmp_path):
    monkeypatch.setattr(training, "MAX_SEGMENTS", 60)
    result = xliffeval.qe_train(deliveries, output=tmp_path / "model.qe", backend="parrot")
    assert result.segments["id"].to_list() == [str(number) for number in range(141, 201)]
    assert "Only the latest 60 of 200 post-edits are used." in result.warnings


@pytest.mark.parametrize(("pair", "goal"), [("ro-en", 0.72), ("et-en", 0.51), ("en-de", 0.26)])
def test_the_default_model_on_mlqe_pe(shared, pair, goal):
    def lines(name):
        return (shared / "datasets/mlqe-pe" / pair / name).read_text(encoding="utf-8").splitlines()

    def texts(part):
        return Pairs(lines(f"{part}.src"), lines(f"{part}.mt"))

    light = backends.backend_named(backends.DEFAULT)
    examples = Examples(texts("train"), lines("train.pe"), 1 - np.array(lines("train.hter"), float))
    scores = estimate(light, light.train(examples, {}, float), texts("test20"), float)
    assert np.corrcoef(scores, 1 - np.array(lines("test20.hter"), float))[0, 1] >= goal
