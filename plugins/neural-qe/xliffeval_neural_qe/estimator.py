"""The network, its tokeniser, and the two as parts of a model file."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
import torch
from tokenizers import Encoding, Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from xliffeval.errors import InputError, UsageError
from xliffeval.workflows.qe.interface import Pairs, Parts, Progress, Scores

MAX_TOKENS = 510
_PREDICTION_TOKENS = 2048
# A model file chooses only among these and sets only plain sizes. Other keys of a configuration can
# name code for transformers to fetch and run.
_ARCHITECTURES = ("bert", "distilbert", "roberta", "xlm-roberta")
_NAMED_SETTINGS = ("hidden_act", "activation")


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def mixed_precision() -> Any:
    """bfloat16 is several times faster with hardware for it, and far slower without."""
    kind = device().type
    if kind == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = kind == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(kind, torch.bfloat16, enabled=native)


class Batch(NamedTuple):
    ids: torch.Tensor
    present: torch.Tensor
    """False for padding."""
    translated: torch.Tensor
    """True for the tokens of the MT."""


def padded(rows: Sequence[Sequence[float]], filler: float) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=device())


class Estimator(torch.nn.Module):
    """Reads source and MT as one sequence. Scores the sentence and, for training, each token."""

    def __init__(self, encoder: Any, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.encoder, self.tokenizer = encoder, tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(MAX_TOKENS, encoder.config.max_position_embeddings - 2))
        self.sentence = torch.nn.Linear(2 * encoder.config.hidden_size, 1)
        self.token = torch.nn.Linear(encoder.config.hidden_size, 1)
        torch.nn.init.zeros_(self.sentence.weight)

    @classmethod
    def pretrained(cls, name: str) -> "Estimator":
        """By its name on the Hugging Face hub, or from a folder."""
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            kind = AutoConfig.from_pretrained(name, trust_remote_code=False).model_type
            if kind not in _ARCHITECTURES:
                raise ValueError(f"it is a {kind} model, not one of {', '.join(_ARCHITECTURES)}")
            encoder = AutoModel.from_pretrained(
                name, trust_remote_code=False, attn_implementation="sdpa", dtype=torch.float32
            )
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise UsageError(
                f"The encoder {name} could not be loaded: {error}\n"
                "Give a hub name or a folder with --option encoder=NAME."
            ) from error
        return cls(encoder, tokenizer.backend_tokenizer)

    @classmethod
    def from_parts(cls, parts: Parts) -> "Estimator":
        said = json.loads(parts["config.json"])
        if said["model_type"] not in _ARCHITECTURES:
            raise InputError(f"its encoder is not one of {', '.join(_ARCHITECTURES)}.")
        known = AutoConfig.for_model(said["model_type"]).to_dict()
        settings = {
            key: value
            for key, value in said.items()
            if key in known and (isinstance(value, int | float) or key in _NAMED_SETTINGS)
        }
        config = AutoConfig.for_model(said["model_type"], **settings)
        encoder = AutoModel.from_config(config, attn_implementation="sdpa")  # type: ignore[no-untyped-call]
        estimator = cls(encoder, Tokenizer.from_buffer(parts["tokenizer.json"]))
        estimator.load_state_dict(safetensors.torch.load(parts["weights.safetensors"]))
        return estimator

    def to_parts(self) -> Parts:
        weights = {name: tensor.to("cpu", torch.half) for name, tensor in self.state_dict().items()}
        return {
            "config.json": self.encoder.config.to_json_string().encode(),
            "tokenizer.json": self.tokenizer.to_str().encode(),
            "weights.safetensors": safetensors.torch.save(weights),
        }

    def encode(self, pairs: Pairs) -> list[Encoding]:
        return list(self.tokenizer.encode_batch(list(zip(*pairs, strict=True))))

    def batch(self, encodings: Sequence[Encoding]) -> Batch:
        return Batch(
            padded([pair.ids for pair in encodings], self.encoder.config.pad_token_id or 0),
            padded([[True] * len(pair) for pair in encodings], False),
            padded([[side == 1 for side in pair.sequence_ids] for pair in encodings], False),
        )

    def forward(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        """Each pair's quality, and the logit that each token is edited."""
        inputs = {"input_ids": batch.ids, "attention_mask": batch.present}
        if getattr(self.encoder.config, "type_vocab_size", 1) > 1:
            inputs["token_type_ids"] = batch.translated.long()
        with mixed_precision():
            states = self.encoder(**inputs).last_hidden_state.float()
        weights = batch.translated / batch.translated.sum(1, keepdim=True).clamp(min=1)
        summary = torch.cat([states[:, 0], (states * weights[..., None]).sum(1)], dim=1)
        return self.sentence(summary)[:, 0].sigmoid(), self.token(states)[..., 0]

    @torch.inference_mode()
    def predict(self, pairs: Pairs, progress: Progress) -> Scores:
        """NaN for a pair too long to be read whole: its end could hold anything."""
        self.to(device()).eval()
        encodings = self.encode(pairs)
        rows = [row for row, pair in enumerate(encodings) if not pair.overflowing]
        rows.sort(key=lambda row: -len(encodings[row]))
        scores, done = np.full(len(encodings), np.nan), 0
        while done < len(rows):
            chosen = rows[done : done + _PREDICTION_TOKENS // len(encodings[rows[done]])]
            scores[chosen] = self(self.batch([encodings[row] for row in chosen]))[0].cpu().numpy()
            done += len(chosen)
            progress(done / len(rows))
        return scores
