"""What a comparison shows, and how it was made, in plain words."""

from collections.abc import Iterator, Sequence

import numpy as np

from xliffeval.columns import COLUMNS
from xliffeval.intake.lineup import Lineup
from xliffeval.notices import counted
from xliffeval.result import Row
from xliffeval.workflows.compare.bootstrap import MIN_SEGMENTS
from xliffeval.workflows.compare.options import RANKED, CompareOptions
from xliffeval.workflows.compare.scoring import merit


def findings(
    engines: list[Row], tests: list[Row], glossary: list[Row], metric: str
) -> Iterator[str]:
    """`engines` has the best first."""
    best, title = engines[0], COLUMNS[metric].title
    scores = _listed([f"{COLUMNS[name].title} {best[name]:.1f}" for name in RANKED])
    level = [engine["engine"] for engine in engines if engine[metric] == best[metric]]
    verb = f"leads on {title}, with" if len(level) == 1 < len(engines) else "scores"
    yield f"“{best['engine']}” {verb} {scores} over {counted(best['segments'], 'segment')}."
    if len(level) > 1:
        yield f"{_named(level)} have the same {title}."
    if best["segments"] < MIN_SEGMENTS:
        yield f"Under {MIN_SEGMENTS} segments are too few to tell how much of this is chance."
    own = [test for test in tests if test["metric"] == metric and test["engine"] not in level]
    if behind := [test["engine"] for test in own if test["verdict"] == "worse"]:
        yield f"Its lead over {_named(behind)} is unlikely to be chance."
    if close := [test["engine"] for test in own if test["verdict"] != "worse"]:
        yield f"Its lead over {_named(close)} may be chance. Test more segments, or rate them."
    rivals: dict[str, list[str]] = {}
    for name in RANKED:
        leader = engines[np.argmax(merit(name, np.array([row[name] for row in engines])))]
        if leader is not best:
            rivals.setdefault(leader["engine"], []).append(COLUMNS[name].title)
    for rival, titles in rivals.items():
        yield f"The scores disagree: “{rival}” leads on {_listed(titles)}."
    if any(row["engine"] == best["engine"] for row in glossary):
        yield f"Some words of “{best['engine']}” keep being corrected: a glossary may help."


def from_post_edits(lineup: Lineup) -> Iterator[str]:
    if names := [engine.name for engine in lineup.engines if engine.is_post_edited]:
        yield f"For {_named(names)}, the MT suggestions are scored, not the edited targets."


def explanation(method: CompareOptions, references: int) -> Iterator[str]:
    yield f"BLEU and chrF (beta {method.chrf_beta:g}) are sacrebleu's corpus scores."
    if method.tokenize == "words":
        yield "TER, WER, precision, recall and F count lower-cased words, broken at punctuation."
    else:
        yield "TER, WER, precision, recall and F count words between spaces. Only WER heeds case."
    if references > 1:
        yield f"BLEU draws on all {references} references. The others take each segment's nearest."
    yield (
        f"Intervals and p-values come from {method.resamples:,} resamples of the segments, the "
        "same for all engines. They are not corrected for the number of engines."
    )
    yield (
        "These scores measure likeness to the references, not quality. A post-edit favours the "
        "engine that it started from."
    )


def _named(engines: Sequence[str]) -> str:
    return _listed([f"“{name}”" for name in engines])


def _listed(items: Sequence[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
