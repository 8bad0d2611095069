"""The summary's opening: what the bands' figures mean, in plain words."""

from collections.abc import Iterator, Mapping, Sequence

from xliffeval.bands import LABELLED, LOCKED, UNTOUCHED, UNTRANSLATED
from xliffeval.columns import COLUMNS
from xliffeval.notices import Notice, counted, interval
from xliffeval.result import Row
from xliffeval.stats.evidence import caveats, data_needed, pace
from xliffeval.stats.gains import Gain, faster
from xliffeval.workflows.analyze.thresholds import Curve

_NOT_WORK = (LABELLED, LOCKED, UNTRANSLATED, UNTOUCHED)


def on_no_gain(bands: Mapping[str, Row], has_times: bool, timing_help: Sequence[str]) -> Notice:
    """Why there is no gain for MT."""
    mt, scratch = (bands.get(name, {}).get("wph") for name in ("mt", "scratch"))
    if not bands:
        said = "No segment holds finished work: all are locked, untranslated or left out."
    elif not has_times:
        advice = " ".join(timing_help) or "A table can hold them in a `seconds` column."
        said = f"These files hold no editing times, so there are no speeds or gains. {advice}"
    elif not any(row["words"] for row in bands.values()):
        said = "There are no speeds without source words. Add a `source` or `words` column."
    elif not any(row["wph"] for row in bands.values()):
        said = (
            "No finished segment has a time that counts. Check that the times are in seconds, or "
            "pass --outliers none."
        )
    elif not scratch and all(row["gain"] is None for row in bands.values()):
        speed = f"MT was post-edited at {mt:,.0f} words per hour. " if mt else ""
        said = (
            f"{speed}No timed segment is known to be translated from scratch, so there is no gain "
            "to give. Label such rows with --labels, or give a speed with --baseline-wph."
        )
    elif mt:
        said = (
            "Nobody both post-edited MT and translated from scratch, so there is no MT gain: "
            "people differ too much in speed to be set against each other."
        )
    else:
        said = "No timed segment is known to be MT, so there is no MT gain."
    return Notice("no_gain", said)


def on_other_gains(gains: Sequence[Gain]) -> Iterator[Notice]:
    others = [gain for gain in gains if gain.band not in ("mt", "unknown")]
    parts = []
    for established, lead in ((True, "A gain is"), (False, "No gain is")):
        if these := [gain for gain in others if gain.established == established]:
            listed = ", ".join(f"band {g.band} ({g.estimate(faster).value:+z.0f}%)" for g in these)
            parts.append(f"{lead} established for {listed}.")
    if thin := [gain.band for gain in others if gain.thin]:
        parts.append(f"There is little data for {', '.join(thin)}.")
    if parts:
        yield Notice("other_gains", " ".join(parts))


def on_mt_gain(mt: Gain, adjusted: float | None) -> Iterator[Notice]:
    gain, low, high = mt.estimate(faster)
    # A t interval over a few people can reach below a speed of zero.
    span = interval(low and max(low, -100), high, "+z,.0f", "%")
    if mt.established:
        verdict = ". The gain is established."
    elif not mt.comparable:
        verdict = ", but no gain is established: the two kinds of work are not comparable."
    elif high is not None and high < 0:
        verdict = ". MT cost time here."
    else:
        reason = ": the interval includes zero" if span else ""
        verdict = f", but no gain is established{reason}. {data_needed(mt)}"
    said = "Post-editing MT was {pace} than translating from scratch{span}{verdict}"
    yield Notice("mt_gain", said, pace=pace(gain), span=span, verdict=verdict)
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
            "The outlier rule matters: the MT gain is anywhere from {least:+.0f}% to {most:+.0f}%, "
            "depending on it. Agree on the rule before quoting a figure."
        )
        yield Notice("sensitivity", said, least=min(gains), most=max(gains))


def on_editing(bands: Mapping[str, Row]) -> Iterator[Notice]:
    for name, what in (("mt", "MT segment}"), ("unknown", "suggestion} of unknown origin")):
        if (row := bands.get(name, {})).get("scored"):
            said = "{unedited:.0f}% of {scored:#" + what + " stayed unedited. "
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


def on_threshold(curve: Curve, mt: Gain) -> Notice:
    row = curve.threshold
    span = interval(row["low"], row["high"], "")
    if (row["low"] is None) != (row["high"] is None):
        span = ", though the data also allows that it never does"
    if curve.everywhere:
        said = "There is no {title} threshold in the data: MT saved time however much it was "
        said += "edited."
    elif row["threshold"] is None:
        said = "There is no {title} threshold in the data: MT saved time at no score."
    else:
        said = (
            "MT starts to save time at {title} {threshold}{span}. On the whole, segments edited "
            "more than that were faster to translate from scratch."
        )
    if mt.thin or not mt.comparable:
        said += " This is as unsure as the gain."
    return Notice("threshold", said, title=COLUMNS[row["metric"]].title, span=span, **row)


def on_left_out(reasons: Sequence[Row], total: int) -> Iterator[Notice]:
    parts = []
    for is_work, scope in ((False, "every figure"), (True, "the speeds only")):
        if rows := [row for row in reasons if (row["reason"] not in _NOT_WORK) == is_work]:
            number = sum(row["segments"] for row in rows)
            why = ", ".join(row["reason"] for row in rows)
            parts.append(f"{number:,} {'is' if number == 1 else 'are'} left out of {scope} ({why})")
    if parts:
        yield Notice("left_out", f"Of {counted(total, 'segment')}, {', and '.join(parts)}.")
