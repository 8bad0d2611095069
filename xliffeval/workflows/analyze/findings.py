"""The summary's opening: what the bands' figures mean, in plain words."""

from collections.abc import Iterator, Mapping, Sequence

from xliffeval.bands import LABELLED, LOCKED, UNTOUCHED, UNTRANSLATED, tm_bands
from xliffeval.columns import COLUMNS
from xliffeval.notices import counted, interval
from xliffeval.result import Row
from xliffeval.stats.evidence import caveats, data_needed
from xliffeval.workflows.analyze.thresholds import Curve

# In the paper no TM band's FMS fell more than 3 points below its match rate.
_SUSPICIOUS_FMS_GAP = 12
_ENOUGH_FOR_SUSPICION = 10
_NOT_WORK = (LABELLED, LOCKED, UNTRANSLATED, UNTOUCHED)


def on_mt_speed(bands: Mapping[str, Row]) -> Iterator[str]:
    mt, scratch = bands.get("mt", {}), bands.get("scratch", {})
    if mt.get("gain") is not None:
        yield from _on_mt_gain(mt)
    elif not any(row["wph"] for row in bands.values()):
        return
    elif not scratch.get("wph") and all(row["gain"] is None for row in bands.values()):
        speed = f"MT was post-edited at {mt['wph']:,.0f} words per hour. " if mt.get("wph") else ""
        yield (
            f"{speed}No timed segment is known to be translated from scratch, so there is no gain "
            "to give. Label such rows with --labels, or give a speed with --baseline-wph."
        )
    elif mt.get("wph"):
        yield (
            "Nobody both post-edited MT and translated from scratch, so there is no MT gain: "
            "people differ too much in speed to be set against each other."
        )
    else:
        yield "No timed segment is known to be MT, so there is no MT gain."


def on_other_gains(bands: Mapping[str, Row]) -> Iterator[str]:
    rows = [
        r for r in bands.values() if r["band"] not in ("mt", "unknown") and r["gain"] is not None
    ]
    parts = []
    for established, lead in ((True, "A gain is"), (False, "No gain is")):
        if these := [row for row in rows if row["established"] == established]:
            listed = ", ".join(f"{row['band']} ({row['gain']:+z.0f}%)" for row in these)
            parts.append(f"{lead} established for the {_bands(these)} {listed}.")
    if thin := [row["band"] for row in rows if row["thin"]]:
        which = "each" if len(thin) == len(rows) > 1 else ", ".join(thin)
        parts.append(f"There is little data for {which}.")
    if parts:
        yield " ".join(parts)


def _bands(rows: Sequence[Row]) -> str:
    return "bands" if len(rows) > 1 else "band"


def _on_mt_gain(mt: Row) -> Iterator[str]:
    pace = f"{abs(mt['gain']):.0f}% {'faster' if mt['gain'] >= 0 else 'slower'}"
    # A t interval over a few people can reach below a speed of zero.
    span = interval(mt["gain_low"] and max(mt["gain_low"], -100), mt["gain_high"], "+z,.0f", "%")
    lead = f"Post-editing MT was {pace} than translating from scratch{span}"
    if mt["established"]:
        yield f"{lead}. The gain is established."
    elif not mt["comparable"]:
        yield f"{lead}, but no gain is established: the two kinds of work are not comparable."
    elif mt["gain_high"] is not None and mt["gain_high"] < 0:
        yield f"{lead}. MT cost time here."
    else:
        reason = ": the interval includes zero" if span else ""
        yield f"{lead}, but no gain is established{reason}. {data_needed(mt)}"
    yield from caveats(mt)
    details = []
    if mt["translators"] > 1 and mt["named"]:
        details.append(
            f"The {mt['translators']:,} translators' own gains run from {mt['gain_min']:+z.0f}% to "
            f"{mt['gain_max']:+z.0f}%."
        )
    if mt["gain_adjusted"] is not None and abs(mt["gain_adjusted"] - mt["gain"]) >= 5:
        details.append(
            f"Allowing for who did which document, the MT gain is {mt['gain_adjusted']:+z.0f}%."
        )
    if details:
        yield " ".join(details)


def on_missing_times(
    bands: Mapping[str, Row], has_times: bool, help_texts: Sequence[str]
) -> Iterator[str]:
    if not bands:
        yield "No segment holds finished work: all are locked, untranslated, untouched or labelled."
    elif not has_times:
        advice = " ".join(help_texts) or "A table can hold them in a `seconds` column."
        yield f"These files hold no editing times, so there are no speeds or gains. {advice}"
    elif not any(row["words"] for row in bands.values()):
        yield "There are no speeds without source words. Add a `source` or `words` column."
    elif not any(row["wph"] for row in bands.values()):
        yield (
            "No finished segment has a time that counts. Check that the times are in seconds, or "
            "pass --outliers none."
        )


def on_sensitivity(rules: Sequence[Row]) -> Iterator[str]:
    gains = [rule["gain"] for rule in rules if rule["gain"] is not None]
    if gains and max(gains) - min(gains) >= 5:
        yield (
            f"The outlier rule matters: the MT gain is anywhere from {min(gains):+.0f}% to "
            f"{max(gains):+.0f}%, depending on it. Agree on the rule before quoting a figure."
        )


def on_editing(bands: Mapping[str, Row]) -> Iterator[str]:
    for name, noun in (("mt", "MT segment"), ("unknown", "suggestion")):
        if (row := bands.get(name, {})).get("scored"):
            kind = " of unknown origin" if name == "unknown" else ""
            ter = ""
            if row["ter"] is not None:
                ter = f", with {row['ter']:.0f} edits per 100 words (TER)"
            advice = ' If they are MT, pass --mt-from "*".' if kind and "mt" not in bands else ""
            yield (
                f"{row['unedited']:.0f}% of {counted(row['scored'], noun)}{kind} stayed unedited. "
                f"On average a post-edit matches its suggestion {row['fms']:.0f}% (FMS){ter}."
                f"{advice}"
            )


def on_disguised_mt(bands: Mapping[str, Row], edges: Sequence[int]) -> Iterator[str]:
    found = []
    for name, low in tm_bands(edges).items():
        row = bands.get(name, {})
        enough = row.get("scored", 0) >= _ENOUGH_FOR_SUSPICION
        if enough and row["fms"] < min(low, 100) - _SUSPICIOUS_FMS_GAP:
            found.append(f"{name} (FMS {row['fms']:.0f})")
    if found:
        yield (
            f"The {'band' if len(found) == 1 else 'work in the bands'} {', '.join(found)} was "
            "edited far more than its match rate implies. It may be MT that was delivered through "
            'a TM: if so, pass --mt-from with that TM\'s name, or "*" for all.'
        )


def on_missing_suggestions(bands: Mapping[str, Row], has_targets: bool) -> Iterator[str]:
    rows = [row for name, row in bands.items() if name not in ("scratch", "repetition")]
    total = sum(row["segments"] for row in rows)
    unscored = total - sum(row["scored"] for row in rows)
    if unscored and has_targets:
        yield (
            f"The files hold no pre-edit text for {unscored:,} of {counted(total, 'segment')} that "
            "may have had one, so their edit rates are unknown. Pass the files as they were sent "
            "out, with --before."
        )


def on_threshold(curves: Sequence[Curve], bands: Mapping[str, Row]) -> Iterator[str]:
    for curve in curves[:1]:
        row = curve.threshold
        title = COLUMNS[row["metric"]].title
        is_sound = bands["mt"]["comparable"] and not bands["mt"]["thin"]
        doubt = "" if is_sound else " This is as unsure as the gain."
        if row["threshold"] is None or curve.everywhere:
            verdict = "however much" if curve.everywhere else "at no score, however little"
            yield (
                f"There is no {title} threshold in the data: MT saved time {verdict} it was "
                f"edited.{doubt}"
            )
            continue
        span = interval(row["low"], row["high"], "")
        if (row["low"] is None) != (row["high"] is None):
            span = ", though the data also allows that it never does"
        yield (
            f"MT starts to save time at {title} {row['threshold']}{span}. On the whole, "
            f"segments edited more than that were faster to translate from scratch.{doubt}"
        )


def on_left_out(reasons: Sequence[Row], total: int) -> Iterator[str]:
    parts = []
    for is_work, scope in ((False, "every figure"), (True, "the speeds only")):
        if rows := [row for row in reasons if (row["reason"] not in _NOT_WORK) == is_work]:
            number = sum(row["segments"] for row in rows)
            why = ", ".join(row["reason"] for row in rows)
            parts.append(f"{number:,} {'is' if number == 1 else 'are'} left out of {scope} ({why})")
    if parts:
        yield f"Of {counted(total, 'segment')}, {', and '.join(parts)}."
