"""The summary's opening: what the bands' figures mean, in plain words."""

from collections.abc import Iterator, Mapping, Sequence

from xliffeval.analysis.evidence import caveats, data_needed
from xliffeval.analysis.productivity.thresholds import Curve
from xliffeval.glossary import GLOSSARY
from xliffeval.intake.bands import tm_bands
from xliffeval.result import Row, counted

# In the paper no TM band's FMS fell more than 3 points below its match rate.
_SUSPICIOUS_FMS_GAP = 12
_ENOUGH_FOR_SUSPICION = 10


def on_speed(bands: Mapping[str, Row]) -> Iterator[str]:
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
        yield "Nobody both post-edited MT and translated from scratch, so there is no MT gain."
    others = [row for name, row in bands.items() if name not in ("mt", "unknown")]
    for established, lead in (
        (True, "Gains are established for"),
        (False, "No gain is established for"),
    ):
        rows = [r for r in others if r["gain"] is not None and r["established"] == established]
        if rows:
            listed = ", ".join(
                f"{r['band']} ({r['gain']:+.0f}%{', on little data' if r['thin'] else ''})"
                for r in rows
            )
            yield f"{lead} the {'bands' if len(rows) > 1 else 'band'} {listed}."


def _on_mt_gain(mt: Row) -> Iterator[str]:
    pace = f"{abs(mt['gain']):.0f}% {'faster' if mt['gain'] >= 0 else 'slower'}"
    interval = ""
    if mt["gain_low"] is not None:
        interval = f" (95% interval {mt['gain_low']:+.0f}% to {mt['gain_high']:+.0f}%)"
    lead = f"Post-editing MT was {pace} than translating from scratch{interval}"
    if mt["established"]:
        yield f"{lead}. The gain is established."
    elif not mt["comparable"]:
        yield f"{lead}, but no gain is established: the two kinds of work are not comparable."
    elif mt["gain_high"] is not None and mt["gain_high"] < 0:
        yield f"{lead}. MT cost time here."
    else:
        reason = ": the interval includes zero" if interval else ""
        yield f"{lead}, but no gain is established{reason}. {data_needed(mt)}"
    yield from caveats(mt)
    details = []
    if mt["translators"] > 1:
        details.append(
            f"The {mt['translators']} translators' own gains run from {mt['gain_min']:+.0f}% to "
            f"{mt['gain_max']:+.0f}%."
        )
    if mt["gain_adjusted"] is not None and abs(mt["gain_adjusted"] - mt["gain"]) >= 5:
        details.append(f"Allowing for who did which document, it is {mt['gain_adjusted']:+.0f}%.")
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
    elif not any(row["wph"] for row in bands.values()):
        yield (
            "No segment's time counts: each is an outlier or has no source words. Check that the "
            "times are in seconds, or pass --outliers none."
        )


def on_sensitivity(rules: Sequence[Row]) -> Iterator[str]:
    gains = [rule["gain"] for rule in rules if rule["gain"] is not None]
    if gains and max(gains) - min(gains) >= 5:
        yield (
            f"The outlier rule matters: the MT gain is anywhere from {min(gains):+.0f}% to "
            f"{max(gains):+.0f}%, depending on it. Agree on the rule before quoting a figure."
        )


def on_editing(bands: Mapping[str, Row], edges: Sequence[int]) -> Iterator[str]:
    for name, noun in (("mt", "MT segment"), ("unknown", "suggestion")):
        if (row := bands.get(name, {})).get("scored"):
            kind = " of unknown origin" if name == "unknown" else ""
            ter = f", TER {row['ter']:.1f}" if row["ter"] is not None else ""
            advice = " If they are MT, pass --mt-from '*'." if kind and "mt" not in bands else ""
            yield (
                f"{row['unedited']:.0f}% of {counted(row['scored'], noun)}{kind} stayed unedited. "
                f"Overall, FMS is {row['fms']:.1f}{ter}.{advice}"
            )
    for name, low in tm_bands(edges).items():
        row = bands.get(name, {})
        enough = row.get("scored", 0) >= _ENOUGH_FOR_SUSPICION
        if enough and row["fms"] < min(low, 100) - _SUSPICIOUS_FMS_GAP:
            yield (
                f"The {name} band was edited far more than its match rate implies (FMS "
                f"{row['fms']:.0f}). It may be MT that was delivered through a TM: if so, pass "
                "--mt-from with that TM's name, or '*' for all."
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


def on_threshold(curves: Sequence[Curve]) -> Iterator[str]:
    for curve in curves[:1]:
        row = curve.threshold
        title = GLOSSARY[row["metric"]].title
        if row["threshold"] is None:
            yield f"There is no {title} threshold in the data: MT saved time at no score."
        elif curve.everywhere:
            yield f"There is no {title} threshold in the data: MT saved time at every score."
        else:
            interval = ""
            if row["low"] is not None:
                interval = f" (95% interval {row['low']} to {row['high'] or 'never'})"
            yield f"MT starts to save time at {title} {row['threshold']}{interval}."


def on_left_out(reasons: Sequence[Row], total: int) -> Iterator[str]:
    if reasons:
        listed = ", ".join(f"{row['segments']:,} {row['reason']}" for row in reasons)
        yield f"Of {counted(total, 'segment')}, left out of the speeds: {listed}."
