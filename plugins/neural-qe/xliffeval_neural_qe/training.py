"""Fine-tunes the encoder on each sentence's 1 − HTER, and on which of its tokens were edited."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from rapidfuzz.distance import Levenshtein
from tokenizers import Encoding
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss
from transformers import get_linear_schedule_with_warmup

from xliffeval.errors import UsageError
from xliffeval.workflows.qe.interface import Examples, Progress
from xliffeval_neural_qe.estimator import Estimator, device, padded

_WARM_UP = 0.06
_SENTENCE_WEIGHT = 10
"""The squared error of a 0-to-1 score is about a tenth of the tokens' cross-entropy."""
_HEAD_SPEED = 10
"""The heads start from nothing, so they learn faster than the encoder."""
_BATCHES_SORTED_TOGETHER = 30


def train(
    examples: Examples,
    progress: Progress,
    *,
    encoder: str,
    epochs: float,
    learning_rate: float,
    batch_size: int,
    frozen_layers: int,
) -> Estimator:
    if min(epochs, learning_rate, batch_size) <= 0 or frozen_layers < 0:
        raise UsageError(
            "epochs, learning_rate and batch_size must be above 0, and frozen_layers 0 or more."
        )
    torch.manual_seed(0)
    model = Estimator.pretrained(encoder)
    _freeze(model, frozen_layers)
    quality = torch.tensor(examples.quality, dtype=torch.float32, device=device())
    torch.nn.init.constant_(model.sentence.bias, quality.mean().logit(0.01).item())
    model.to(device()).train()
    encodings = model.encode(examples.pairs)
    post_edits = model.tokenizer.encode_batch(examples.post_edits, add_special_tokens=False)
    edited = list(map(edited_tokens, encodings, post_edits))

    steps = math.ceil(epochs * math.ceil(len(encodings) / batch_size))
    heads = [*model.sentence.parameters(), *model.token.parameters()]
    groups: list[dict[str, Any]] = [
        {"params": [weights for weights in model.encoder.parameters() if weights.requires_grad]},
        {"params": heads, "lr": learning_rate * _HEAD_SPEED},
    ]
    optimizer = torch.optim.AdamW(groups, learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, int(steps * _WARM_UP), steps)  # type: ignore[no-untyped-call]
    for step, rows in enumerate(islice(_batches(encodings, batch_size), steps), 1):
        batch = model.batch([encodings[row] for row in rows])
        sentences, tokens = model(batch)
        labels = padded([edited[row] for row in rows], 0.0)
        loss = _SENTENCE_WEIGHT * mse_loss(sentences, quality[rows])
        loss += binary_cross_entropy_with_logits(tokens[batch.translated], labels[batch.translated])
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        progress(step / steps)
    return model


def edited_tokens(pair: Encoding, post_edit: Encoding) -> list[float]:
    """1 for each token of the MT that was replaced or deleted, or had something put before it."""
    places = [place for place, side in enumerate(pair.sequence_ids) if side == 1]
    ids, labels = pair.ids, [0.0] * len(pair)
    for edit in Levenshtein.editops([ids[place] for place in places], post_edit.ids):
        if edit.src_pos < len(places):
            labels[places[edit.src_pos]] = 1.0
    return labels


def _freeze(model: Estimator, layers: int) -> None:
    """The embeddings are most of the weights, and a few thousand sentences touch few of them."""
    model.encoder.embeddings.requires_grad_(False)
    stack = next(part for part in model.encoder.modules() if isinstance(part, torch.nn.ModuleList))
    stack[:layers].requires_grad_(False)


def _batches(encodings: Sequence[Encoding], size: int) -> Iterator[list[int]]:
    """Epoch after epoch in random order, with like lengths together so that little is padding."""
    chance, rows = random.Random(0), list(range(len(encodings)))
    span = size * _BATCHES_SORTED_TOGETHER
    while True:
        chance.shuffle(rows)
        for start in range(0, len(rows), span):
            rows[start : start + span] = sorted(
                rows[start : start + span], key=lambda row: len(encodings[row])
            )
        batches = [rows[start : start + size] for start in range(0, len(rows), size)]
        chance.shuffle(batches)
        yield from batches
