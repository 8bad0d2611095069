"""`xliffeval.price`: what is owed, and what the timings justify."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from xliffeval.errors import InputError, UsageError
from xliffeval.files import PathLike, replacing
from xliffeval.intake.batch import collect
from xliffeval.options import Amount, command, path_list
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.price.advice import advise
from xliffeval.workflows.price.billing import Billing
from xliffeval.workflows.price.fair import fair_rates
from xliffeval.workflows.price.options import PriceOptions
from xliffeval.workflows.price.presets import preset_rates
from xliffeval.workflows.price.rates import Rates, band_edges
from xliffeval.workflows.price.rates_file import currency_code, number, read_rates, unit_rate
from xliffeval.workflows.price.rates_writer import rates_text
from xliffeval.workflows.price.vendors import Vendors


@command(PriceOptions)
def price(options: PriceOptions) -> Result:
    """A bill or a quote; or, with `fair` or `offer`, what the timings say of discounts.

    `offer` and `editing_share` are percentages. `write_rates` saves the preset or the fair rates.
    """
    chosen, inputs = Settings.of(options), path_list(options.inputs)
    analysis, rates, preset = path_list(options.analysis), options.rates, options.preset
    fair, write_rates = options.fair, options.write_rates
    has_work = bool(inputs or chosen.source or chosen.target)
    advising = fair or options.offer is not None
    if advising and (options.split_by or analysis or options.quote or options.pay_held):
        raise UsageError(
            "--fair and --offer write no bill, so they do not go with --split-by, --analysis, "
            "--quote or --pay-held."
        )
    if write_rates and not (fair or (preset and not (advising or has_work or analysis))):
        raise UsageError("--write-rates needs --fair, or --preset and no INPUT.")
    if not (advising or rates or preset or options.per_word is not None):
        raise UsageError(
            "Pass --rates FILE or --per-word RATE for a bill, --offer PERCENT to weigh a discount, "
            "or --fair to find one. To start a rates file: --preset matecat --write-rates FILE."
        )
    agreed = _rates(rates, preset, options.per_word, options.currency)
    vendors = Vendors(
        agreed, (options.vendor or "").strip(), options.vendor_from, inputs, Path(chosen.base or "")
    )
    share = _share(options.editing_share)
    if advising:
        by_pem = fair and any(part.metric == "pem" for part in agreed.parts)
        chosen = replace(chosen, bands=band_edges([agreed], chosen.edges), pem=by_pem)
        batch = (
            collect(inputs, chosen, scored=fair, text=options.text) if has_work or fair else None
        )
        result = advise(batch, chosen, vendors, share, fair, _offer(options.offer))
    elif write_rates:
        result = Result("Rates", ["Edit the rates file, then bill with --rates."])
    else:
        billing = Billing(vendors, chosen, options.quote, options.pay_held, share, options.text)
        result = billing.run(
            inputs if has_work or not analysis else None, analysis, bool(options.split_by)
        )
    read = {Path(path).resolve() for path in (*analysis, *filter(None, [rates]))}
    for each in (result, *result.bills.values()):
        each.inputs = result.inputs | read
        each.signature["editing_share"] = round(share * 100, 6)
    if write_rates:
        _write_rates(write_rates, result, agreed, chosen, None if fair else preset)
    return result


def _rates(
    path: PathLike | None, preset: str | None, per_word: Amount | None, currency: str | None
) -> Rates:
    if path and preset:
        raise UsageError("Pass either --rates or --preset.")
    rates = read_rates(path) if path else preset_rates(preset) if preset else Rates()
    try:
        if per_word is not None:
            rates = replace(rates, unit="word", rate=unit_rate(per_word, "--per-word"))
        code = currency and currency_code(currency, "--currency")
    except InputError as error:
        raise UsageError(str(error)) from error
    if code and rates.currency not in (None, code):
        raise UsageError(f"--currency is {code}, but the rates are in {rates.currency}.")
    return replace(rates, currency=code or rates.currency)


def _percent(value: Amount, option: str) -> Decimal:
    try:
        return number(value, option)
    except InputError as error:
        raise UsageError(str(error)) from error


def _share(given: Amount) -> float:
    """Nobody means that editing is 0.8% of the work, so up to 1 without a % is a fraction."""
    share = float(_percent(given, "--editing-share"))
    if not 0 < share <= 100:
        raise UsageError(f"--editing-share is {given}. Give a percentage above 0, such as 80.")
    return share if share <= 1 and "%" not in str(given) else share / 100


def _offer(given: Amount | None) -> Decimal | None:
    if given is None:
        return None
    offer = _percent(given, "--offer")
    if not (1 <= offer < 100 or offer == 0):
        raise UsageError(f"--offer is {given}. Give the percent taken off the rate, such as 30.")
    return offer


def _write_rates(
    path: PathLike, result: Result, base: Rates, settings: Settings, preset: str | None
) -> None:
    if preset:
        text = rates_text(base, f"The {preset.lower()} preset of xliffeval. Edit it to fit.")
    elif result.failures or all(row["supported"] is None for row in result["discounts"]):
        cause = "an input could not be read" if result.failures else "the test shows nothing"
        reasons = result.failures or result.findings
        raise InputError("\n".join([*reasons, f"{path} was not written, as {cause}."]))
    else:
        text = fair_rates(result["discounts"], base, settings)
        if any(part.matches or part.bands or part.steps for part in base.parts[1:]):
            result.warnings.append(
                "The fair discounts replace those that single vendors and language pairs had."
            )
    if Path(path).is_file() and Path(path).read_bytes() != text.encode():
        raise UsageError(f"{path} exists, and may hold agreed rates. Choose another name.")
    with replacing(path, result.inputs) as stream:
        stream.write(text.encode())
