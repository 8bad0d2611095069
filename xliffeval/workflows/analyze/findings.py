"""The summary's opening: what the bands' figures mean, in plain words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from xliffeval.bands import TIME_ONLY
from xliffeval.columns import COLUMNS
from xliffeval.notices import Notice, counted, interval
from xliffeval.result import Row
from xliffeval.spoken import band_name, spoken
from xliffeval.stats.evidence import caveats, data_needed, pace, why_observed
from xliffeval.stats.gains import Gain, faster
from xliffeval.stats.paces import MIN_SEGMENTS
from xliffeval.stats.sources import OF_THE_ANSWER
from xliffeval.workflows.analyze.thresholds import Curve

_OF_HISTORY = "history"
_BY_RISK = (
    # What makes the answer wrong, or costs money or quality.
    *("disguised_mt", "under_editing", _OF_HISTORY, "faults"),
    # How far the answer can be trusted.
    *OF_THE_ANSWER,
    *("unnamed", "other_documents", "thin", "baseline", "given", "accuracy", "no_suggestions"),
    *("estimated", "unfit_stamps", "sensitivity", "no_gain", "no_times"),
    # Background.
    *("editing", "revision", "rough_speed", "engines", "threshold", "gain_details", "trend"),
    *("other_gains", "equal_editing", "tag_cost", "no_faults", "left_out"),
)
_ANSWERS = ("mt_gain", "speed", "editing", "revision", "rough_speed", "no_gain", "no_times")
_OF_SPEEDS = ("sensitivity", "threshold", "gain_details", "other_gains", "equal_editing")


def in_order(findings: Iterable[Notice], estimated: bool) -> list[Notice]:
    """The best answer that there is, then the others by what they cost or risk."""
    ranked = sorted(
        findings,
        key=lambda said: _BY_RISK.index(said.kind if said.kind in _BY_RISK else _OF_HISTORY),
    )
    answer = [said for kind in _ANSWERS for said in ranked if said.kind == kind][:1]
    return [
        Notice(said.kind, "By estimated times: {said}", said=said)
        if estimated and said.kind in _OF_SPEEDS
        else said
        for said in dict.fromkeys([*answer, *ranked])
    ]


def on_no_gain(bands: Mapping[str, Row], has_times: bool, timing_help: Sequence[str]) -> Notice:
    """Why there is no gain for MT."""
    mt, scratch = (bands.get(name, {}).get("wph") for name in ("mt", "scratch"))
    if bands and not has_times:
        advice = " ".join(timing_help) or "A table can hold them in a `seconds` column."
        said = f"These files hold no editing times, so there are no speeds or gains. {advice}"
        return Notice("no_times", said)
    if not bands:
        said = "No segment holds finished work: all are locked, untranslated or left out."
    elif not any(row["words"] for row in bands.values()):
        said = "There are no speeds without source words. Add a `source` or `words` column."
    elif not any(row["wph"] for row in bands.values()):
        said = (
            "No finished segment has a time that counts. Check that the times are in seconds, or "
            "pass --outliers none."
        )
    elif not scratch and all(row["gain"] is None for row in bands.values()):
        said = (
            "No timed segment is known to be translated from scratch, so there is no gain to "
            "give. Add such jobs, mark such rows with --labels, or give a speed with "
            "--baseline-wph."
        )
    elif mt:
        said = (
            "Nobody both post-edited MT and translated from scratch, so there is no MT gain: "
            "people differ too much in speed to be set against each other."
        )
    else:
        said = "No timed segment is known to be MT, so there is no MT gain."
    return Notice("no_gain", said)


def on_speed(bands: Mapping[str, Row]) -> Iterator[Notice]:
    """For want of a gain."""
    rows = (bands.get(name, {}) for name in ("mt", "scratch", "unknown"))
    # Only one: without a gain, the speeds with MT and from scratch are different people's.
    if row := next((row for row in rows if row.get("wph")), None):
        said = "Over {timed:#timed segment}, {work} went at {wph:,.0f} words an hour"
        said += ", estimated from timestamps." if row["estimated"] else "."
        kind = "speed" if row["timed"] >= MIN_SEGMENTS else "rough_speed"
        yield Notice(kind, said, work=band_name(row["band"]), wph=row["wph"], timed=row["timed"])


def on_other_gains(gains: Sequence[Gain]) -> Iterator[Notice]:
    groups: dict[str, list[str]] = {}
    for gain in gains:
        if gain.band not in ("mt", "unknown"):
            figure = f"{band_name(gain.band)} ({gain.estimate(faster).value:+z.0f}%)"
            groups.setdefault(_standing(gain), []).append(figure)
    if groups:
        parts = (f"{lead} for {', '.join(figures)}." for lead, figures in sorted(groups.items()))
        yield Notice("other_gains", " ".join(parts))


def _standing(gain: Gain) -> str:
    if gain.established or gain.observed:
        return f"A gain is {'established' if gain.established else 'observed'}"
    return "There is too little data to judge" if gain.rough else "No gain is established"


def on_mt_gain(mt: Gain, adjusted: float | None) -> Iterator[Notice]:
    gain, low, high = mt.estimate(faster)
    span = "" if mt.rough else interval(low, high, "+z,.0f", "%")
    if mt.thin:
        verdict = f", but no gain is established. {data_needed(mt)}"
    elif mt.established:
        verdict = ". The gain is established."
    elif mt.observed:
        verdict = f". {why_observed(mt)}"
    elif mt.basis is None:
        verdict = ", but no gain is established: the two kinds of work are not comparable."
    elif span and high is not None and high < 0:
        verdict = f". MT cost time here. {why_observed(mt) if mt.basis == 'observed' else ''}"
    else:
        reason = "the interval includes zero" if span else "there is too little data"
        verdict = f", but no gain is established: {reason}. {data_needed(mt)}"
    said = "By times estimated from timestamps, post-editing" if mt.estimated else "Post-editing"
    if mt.thin:
        said = f"There is too little data to tell whether MT saves time. {said}"
    said += " MT was {pace} than translating from scratch{span}{verdict}"
    yield Notice("mt_gain", said, pace=pace(gain), span=span, verdict=verdict.rstrip())
    yield from caveats(mt)
    details = []
    if len(own := list(map(faster, mt.ratios))) > 1 and mt.named:
        ends = f"{min(own):+z.0f}% to {max(own):+z.0f}%"
        details.append(f"The {len(own):,} translators' own gains run from {ends}.")
    if adjusted is not None and abs(adjusted - gain) >= 5:
        details.append(f"Allowing for who did which document, the MT gain is {adjusted:+z.0f}%.")
    if details:
        yield Notice("gain_details", " ".join(details))


def on_sensitivity(rules: Sequence[Row]) -> Iterator[Notice]:
    gains = [rule["gain"] for rule in rules if rule["gain"] is not None]
    if gains and max(gains) - min(gains) >= 5:
        said = (
            "The MT gain is anywhere from {least:+.0f}% to {most:+.0f}%, depending on which very "
            "long and very short times count. Agree on that (--outliers) before quoting a figure."
        )
        yield Notice("sensitivity", said, least=min(gains), most=max(gains))


def on_editing(bands: Mapping[str, Row]) -> Iterator[Notice]:
    kinds = {"mt": "{scored:#MT segment}", "unknown": "{scored:#suggestion} of unknown origin"}
    for name, what in kinds.items():
        if (row := bands.get(name, {})).get("scored"):
            said = "{unedited:.0f}% of " + what + " stayed unedited. "
            said += "On average a post-edit matches its suggestion {fms:.0f}% (FMS)"
            said += "." if row["ter"] is None else ", with {ter:.0f} edits per 100 words (TER)."
            if "mt" not in bands:
                said += ' If they are MT, pass --mt-from "*".'
            yield Notice("editing", said, **row)


def on_missing_suggestions(bands: Mapping[str, Row]) -> Iterator[Notice]:
    rows = [row for name, row in bands.items() if name not in ("scratch", "repetition")]
    total = sum(row["segments"] for row in rows)
    if unscored := total - sum(row["scored"] for row in rows):
        said = (
            "The files hold no pre-edit text for {unscored:,} of {total:#segment} that may have "
            "had one, so their edit rates are unknown. Pass the files as they were sent out, with "
            "--before."
        )
        yield Notice("no_suggestions", said, unscored=unscored, total=total)


def on_threshold(curves: Sequence[Curve], mt: Gain) -> Notice:
    curve = next((curve for curve in curves if curve.threshold is not None), curves[0])
    span = interval(curve.low, curve.high, "")
    if (curve.low is None) != (curve.high is None):
        span = ", though the data also allows that it never does"
    if curve.threshold is None:
        said = "MT saved time at no score, however little it was edited."
    elif curve.everywhere:
        said = "MT saved time however much it was edited, as far as the data goes "
        said += "({title} {threshold})."
    else:
        said = (
            "MT starts to save time at {title} {threshold}{span}. On the whole, segments edited "
            "more than that were faster to translate from scratch."
        )
    if mt.rough or mt.basis is None:
        said += " This is as unsure as the gain."
    title = COLUMNS[curve.metric].title
    return Notice("threshold", said, title=title, threshold=curve.threshold, span=span)


def on_left_out(reasons: Sequence[Row], total: int) -> Iterator[Notice]:
    parts = []
    for is_work, scope in ((False, "every figure"), (True, "the speeds only")):
        if rows := [row for row in reasons if (row["reason"] in TIME_ONLY) == is_work]:
            number = sum(row["segments"] for row in rows)
            why = ", ".join(spoken("reason", row["reason"]) for row in rows)
            parts.append(f"{number:,} {'is' if number == 1 else 'are'} left out of {scope} ({why})")
    if parts:
        yield Notice("left_out", f"Of {counted(total, 'segment')}, {', and '.join(parts)}.")
