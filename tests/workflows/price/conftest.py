import json

import pytest

import xliffeval


@pytest.fixture
def write(tmp_path):
    """Saves text, or rows as a segment table."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        path.write_text(text, encoding="utf-8")
        return path

    return save


@pytest.fixture
def bill(write):
    def price(rows, rates, **options):
        return xliffeval.price(
            write("job.jsonl", rows), rates=write("rates.toml", rates), **options
        )

    return price
