"""`xliffeval.price`: what is owed, and what the timings justify."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from xliffeval.errors import UsageError
from xliffeval.notices import Notice
from xliffeval.options import Amount, command, declarations, path_list
from xliffeval.result import Result
from xliffeval.workflows.price.billing import Billing
from xliffeval.workflows.price.exports import check_payables_name
from xliffeval.workflows.price.offer_options import OfferOptions
from xliffeval.workflows.price.options import PriceOptions
from xliffeval.workflows.price.presets import preset_rates
from xliffeval.workflows.price.rates import Rates
from xliffeval.workflows.price.rates_file import currency_code, number, slip, unit_rate
from xliffeval.workflows.price.rates_store import read_rates, save_rates


@command(PriceOptions)
def price(options: PriceOptions) -> Result:
    """A bill or a quote; or, with `fair` or `offer`, what the timings say of discounts.

    `offer` and `editing_share` are percentages.
    """
    _check(options)
    rates, share = _rates(options), _share(options.editing_share)
    if options.advises:
        from xliffeval.workflows.price.advice import advise

        result = advise(options, rates, share)
    elif options.write_rates:
        said = "Fill in the rates, then bill with --rates."
        result = Result("Rates", [Notice("next", said)])
        save_rates(rates, options.write_rates)
    else:
        result = Billing(options, rates).run(share)
    for each in (result, *result.bills.values()):
        each.inputs |= {Path(path).resolve() for path in path_list(options.rates)}
        each.signature["editing_share"] = round(share * 100, 6)
    return result


def _check(options: PriceOptions) -> None:
    """Refuses an option that would do nothing."""

    def flags(*names: str) -> list[str]:
        return [f"--{name.replace('_', '-')}" for name in names if getattr(options, name)]

    of_segments = flags("paid", "by", "check", "glossary")
    of_bills = flags("split_by", "analysis", "quote", "pay_held", "payables", "write_analysis")
    unfit = [flag for flag in of_bills + of_segments if flag != "--by" or options.offer is None]
    if options.advises and unfit:
        raise _misuse(f"--fair and --offer write no bill, so they do not go with {unfit[0]}.")
    if options.offer is None and (unfit := flags(*declarations(OfferOptions))):
        raise _misuse(f"{unfit[0]} is for weighing an offer. Add --offer PERCENT.")
    if options.write_rates and not options.fair:
        if options.has_work or options.advises or of_bills or of_segments:
            raise _misuse("--write-rates makes no bill. Pass it alone, or with --preset or --fair.")
    elif not (options.advises or options.rates or options.preset or options.per_word is not None):
        raise _misuse(
            "Pass --rates FILE or --per-word RATE for a bill, --offer PERCENT to weigh a discount, "
            "or --fair to find one. For rates to fill in: --write-rates rates.xlsx."
        )
    if options.analysis and of_segments:
        raise _misuse(
            f"An analysis holds no segments, so --analysis does not go with {of_segments[0]}."
        )
    if options.quote and (unfit := flags("payables", "check", "glossary")):
        raise _misuse(f"{unfit[0]} is for work that was done, so it does not go with --quote.")
    if options.payables:
        check_payables_name(options.payables)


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
    asian_words = options.asian_words or rates.asian_words
    return replace(rates, currency=code or rates.currency, asian_words=asian_words)


def _share(given: Amount) -> float:
    """Nobody means that editing is 0.8% of the work, so up to 1 without a % is a fraction."""
    share = float(number(given, "--editing-share"))
    if not 0 < share <= 100:
        raise slip("--editing-share", "is {value}. Give a percentage above 0, such as 80.", given)
    return share if share <= 1 and "%" not in str(given) else share / 100
