"""Trains a tiny encoder, built here with random weights, for a few steps."""

import json
import zipfile
from importlib.util import find_spec

import polars as pl
import pytest

import xliffeval
from conftest import missing


@pytest.fixture(scope="module")
def folder(tmp_path_factory, samples):
    if not (find_spec("torch") and find_spec("xliffeval_neural_qe")):
        missing("the neural-qe plugin")
    folder = tmp_path_factory.mktemp("neural")
    rows = pl.read_csv(samples / "gate/deliveries.csv")
    rows.head(300).write_csv(folder / "deliveries.csv")
    rows.tail(100).write_csv(folder / "later.csv")
    return folder


@pytest.fixture(scope="module")
def encoder(folder):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    torch.manual_seed(0)
    torch.set_num_threads(1)
    tokenizer = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(special_tokens=["[PAD]", "[UNK]", "[CLS]", "[SEP]"])
    tokenizer.train([str(folder / "deliveries.csv")], trainer)
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder / "encoder")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 64}
    config = BertConfig(
        vocab_size=tokenizer.get_vocab_size(), num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    BertModel(config).save_pretrained(folder / "encoder")
    return folder / "encoder"


@pytest.fixture(scope="module")
def model(folder, encoder):
    options = {"encoder": encoder, "epochs": 3, "learning_rate": 0.003, "frozen_layers": 0}
    xliffeval.qe_train(
        folder / "deliveries.csv", output=folder / "model.qe", backend="neural", options=options
    )
    return folder / "model.qe"


def test_a_few_steps_learn_the_samples_errors(cli, folder, model):
    run = cli("qe", "predict", folder / "later.csv", "--model", model, "--json")
    (row,) = json.loads(run.stdout)["accuracy"]
    assert row["pearson"] > 0.6


def test_a_pair_too_long_to_read_whole_gets_no_score(model, tmp_path):
    rows = {"source": ["Dry the lid.", "dry " * 70], "suggestion": ["Seque la tapa.", "seque"]}
    pl.DataFrame(rows).write_csv(tmp_path / "job.csv")
    result = xliffeval.qe_predict(tmp_path / "job.csv", model=model)
    assert result.segments["qe"].is_null().to_list() == [False, True]


def test_a_model_file_cannot_name_code_to_run(folder, model, tmp_path):
    code = {"auto_map": {"AutoModel": "absent.Model"}, "_attn_implementation_internal": "absent"}
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(tmp_path / "changed.qe", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "model/config.json":
                assert str(folder.name).encode() not in content
                content = json.dumps(json.loads(content) | code)
            new.writestr(name, content)
    sound, changed = (
        xliffeval.qe_predict(folder / "later.csv", model=path).segments["qe"]
        for path in (model, tmp_path / "changed.qe")
    )
    assert sound.equals(changed)


def test_edited_tokens_are_those_that_the_post_edit_changes(encoder):
    from xliffeval_neural_qe.estimator import Estimator
    from xliffeval_neural_qe.training import edited_tokens

    tokenizer = Estimator.pretrained(str(encoder)).tokenizer
    pair = tokenizer.encode("the tank", "el tanque de agua")
    post_edit = tokenizer.encode("el depósito de agua", add_special_tokens=False)
    labels = zip(pair.tokens, edited_tokens(pair, post_edit), strict=True)
    assert [token for token, edited in labels if edited] == ["tanque"]


def test_a_folder_without_an_encoder_is_explained(cli, folder, tmp_path):
    options = "--backend", "neural", "--option", f"encoder={tmp_path}", "-o", "model.qe"
    run = cli("qe", "train", folder / "deliveries.csv", *options)
    assert run.exit_code == 2
    assert "could not be loaded" in run.stderr
