"""`xliffeval.price`: what is owed, and what the timings justify."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from xliffeval.errors import InputError, UsageError
from xliffeval.files import PathLike, replacing
from xliffeval.intake.batch import collect
from xliffeval.notices import File, Notice
from xliffeval.options import Amount, command, path_list
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.price.advice import advise
from xliffeval.workflows.price.billing import make_bill
from xliffeval.workflows.price.fair import fair_rates
from xliffeval.workflows.price.options import PriceOptions
from xliffeval.workflows.price.presets import preset_rates
from xliffeval.workflows.price.rates import Rates, band_edges
from xliffeval.workflows.price.rates_file import currency_code, number, read_rates, slip, unit_rate
from xliffeval.workflows.price.rates_writer import rates_text
from xliffeval.workflows.price.vendors import Vendors


@command(PriceOptions)
def price(options: PriceOptions) -> Result:
    """A bill or a quote; or, with `fair` or `offer`, what the timings say of discounts.

    `offer` and `editing_share` are percentages. `write_rates` saves the preset or the fair rates.
    """
    chosen, inputs = Settings.of(options), path_list(options.inputs)
    analysis, preset = path_list(options.analysis), options.preset
    fair, write_rates, has_work = options.fair, options.write_rates, options.has_work
    advising = fair or options.offer is not None
    if advising and (options.split_by or analysis or options.quote or options.pay_held):
        raise _misuse(
            "--fair and --offer write no bill, so they do not go with --split-by, --analysis, "
            "--quote or --pay-held."
        )
    if write_rates and not (fair or (preset and not (advising or has_work or analysis))):
        raise _misuse("--write-rates needs --fair, or --preset and no INPUT.")
    if not (advising or options.rates or preset or options.per_word is not None):
        raise _misuse(
            "Pass --rates FILE or --per-word RATE for a bill, --offer PERCENT to weigh a discount, "
            "or --fair to find one. To start a rates file: --preset matecat --write-rates FILE."
        )
    agreed, share, offer = _rates(options), _share(options.editing_share), _offer(options.offer)
    vendors = Vendors(
        agreed, (options.vendor or "").strip(), options.vendor_from, inputs, Path(chosen.base or "")
    )
    if advising:
        by_pem = fair and any(part.metric == "pem" for part in agreed.parts)
        chosen = replace(chosen, bands=band_edges([agreed], chosen.edges), pem=by_pem)
        batch = (
            collect(inputs, chosen, scored=fair, text=options.text) if has_work or fair else None
        )
        result = advise(batch, chosen, vendors, share, fair, offer)
    elif write_rates:
        result = Result("Rates", [Notice("next", "Edit the rates file, then bill with --rates.")])
    else:
        result = make_bill(options, vendors, share)
    read = {Path(path).resolve() for path in (*analysis, *filter(None, [options.rates]))}
    for each in (result, *result.bills.values()):
        each.inputs = result.inputs | read
        each.signature["editing_share"] = round(share * 100, 6)
    if write_rates:
        _write_rates(write_rates, result, agreed, chosen, None if fair else preset)
    return result


def _misuse(template: str, **values: Any) -> UsageError:
    return UsageError(Notice("usage", template, **values))


def _rates(options: PriceOptions) -> Rates:
    path, preset = options.rates, options.preset
    if path and preset:
        raise _misuse("Pass either --rates or --preset.")
    rates = read_rates(path) if path else preset_rates(preset) if preset else Rates()
    if options.per_word is not None:
        rates = replace(rates, unit="word", rate=unit_rate(options.per_word, "--per-word"))
    code = options.currency and currency_code(options.currency, "--currency")
    if code and rates.currency not in (None, code):
        raise _misuse(
            "--currency is {code}, but the rates are in {own}.", code=code, own=rates.currency
        )
    return replace(rates, currency=code or rates.currency)


def _share(given: Amount) -> float:
    """Nobody means that editing is 0.8% of the work, so up to 1 without a % is a fraction."""
    share = float(number(given, "--editing-share"))
    if not 0 < share <= 100:
        raise slip("--editing-share", "is {value}. Give a percentage above 0, such as 80.", given)
    return share if share <= 1 and "%" not in str(given) else share / 100


def _offer(given: Amount | None) -> Decimal | None:
    offer = None if given is None else number(given, "--offer")
    if offer and not 1 <= offer < 100:
        raise slip("--offer", "is {value}. Give the percent taken off the rate, such as 30.", given)
    return offer


def _write_rates(
    path: PathLike, result: Result, base: Rates, settings: Settings, preset: str | None
) -> None:
    if preset:
        text = rates_text(base, f"The {preset} preset of xliffeval. Edit it to fit.")
    elif result.failures or all(row["supported"] is None for row in result["discounts"]):
        cause = "an input could not be read" if result.failures else "the test shows nothing"
        said = f"{{reasons:lines}}\n{{file}} was not written, as {cause}."
        reasons = result.failures or result.findings
        raise InputError(Notice("no rates", said, reasons=reasons, file=File(path)))
    else:
        text = fair_rates(result["discounts"], base, settings)
        if any(part.matches or part.bands or part.steps for part in base.parts[1:]):
            said = "The fair discounts replace those that single vendors and language pairs had."
            result.warnings.append(Notice("grids replaced", said))
    if Path(path).is_file() and Path(path).read_bytes() != text.encode():
        raise _misuse(
            "{file} exists, and may hold agreed rates. Choose another name.", file=File(path)
        )
    with replacing(path, result.inputs) as stream:
        stream.write(text.encode())
