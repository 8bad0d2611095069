"""What a comparison shows, and how it was made, in plain words."""

from collections.abc import Iterator

import numpy as np

from xliffeval.columns import COLUMNS
from xliffeval.intake.lineup import Lineup
from xliffeval.notices import Label, Notice
from xliffeval.result import Row
from xliffeval.workflows.compare.bootstrap import MIN_SEGMENTS
from xliffeval.workflows.compare.options import RANKED, CompareOptions
from xliffeval.workflows.compare.scoring import merit


def findings(
    engines: list[Row], tests: list[Row], glossary: list[Row], metric: str
) -> Iterator[Notice]:
    """`engines` has the best first."""
    best, title, name = engines[0], COLUMNS[metric].title, Label(engines[0]["engine"])
    level = [Label(engine["engine"]) for engine in engines if engine[metric] == best[metric]]
    said = "{best:q} scores"
    if len(level) == 1 < len(engines):
        said = "{best:q} is closest to the reference translation, going by {title}. It scores"
    said += " chrF {chrf:.1f}, BLEU {bleu:.1f} and TER {ter:.1f} over {segments:#segment}."
    scores = {key: best[key] for key in (*RANKED, "segments")}
    yield Notice("best", said, best=name, title=title, **scores)
    if len(level) > 1:
        yield Notice("tie", "Level on {title}: {engines:q}.", engines=level, title=title)
    if best["segments"] < MIN_SEGMENTS:
        said = "Under {n} segments are too few to tell how much of this is chance."
        yield Notice("too few", said, n=MIN_SEGMENTS)
    own = [test for test in tests if test["metric"] == metric and test["engine"] not in level]
    if close := [Label(test["engine"]) for test in own if test["verdict"] != "worse"]:
        said = "Its lead over {engines:q} may be chance. Test more segments, or rate them."
        yield Notice("lead", said, engines=close)
    titles_led: dict[Label, list[str]] = {}
    for key in RANKED:
        leader = engines[np.argmax(merit(key, np.array([row[key] for row in engines])))]
        if leader is not best:
            titles_led.setdefault(Label(leader["engine"]), []).append(COLUMNS[key].title)
    for other, titles in titles_led.items():
        said = "The scores disagree: {engine:q} leads on {titles}."
        yield Notice("scores disagree", said, engine=other, titles=" and ".join(titles))
    if behind := [Label(test["engine"]) for test in own if test["verdict"] == "worse"]:
        said = "The lead of {best:q} over {engines:q} is unlikely to be chance."
        yield Notice("lead", said, best=name, engines=behind)
    if any(row["engine"] == name for row in glossary):
        said = "Some words of {engine:q} keep being corrected: a glossary may help."
        yield Notice("glossary", said, engine=name)


def from_post_edits(lineup: Lineup) -> Iterator[Notice]:
    if names := [Label(engine.name) for engine in lineup.engines if engine.is_post_edited]:
        said = "For {engines:q}, the MT suggestions are scored, not the edited targets."
        yield Notice("suggestions scored", said, engines=names)


def explanation(options: CompareOptions, references: int) -> Iterator[str]:
    yield f"BLEU and chrF (beta {options.chrf_beta:g}) are sacrebleu's corpus scores."
    if options.tokenize == "words":
        yield "TER, WER, precision, recall and F count lower-cased words, broken at punctuation."
    else:
        yield "TER, WER, precision, recall and F count words between spaces. Only WER heeds case."
    if references > 1:
        yield f"BLEU draws on all {references} references. The others take each segment's nearest."
    yield (
        f"Intervals and p-values come from {options.resamples:,} resamples of the segments, the "
        "same for all engines. They are not corrected for the number of engines."
    )
    yield (
        "These scores measure likeness to the references, not quality. A post-edit favours the "
        "engine that it started from."
    )
