"""Results do not depend on who does the work, and a lost worker is explained."""

import os
import signal

import pytest
from polars.testing import assert_frame_equal

import xliffeval
from xliffeval import XliffevalError
from xliffeval.intake import blocks, schedule, scoring
from xliffeval.intake.workers import workers


def assert_same(one, other):
    assert_frame_equal(one.segments, other.segments)
    assert one.to_dict() == other.to_dict()


def test_files_over_two_processes(samples):
    assert_same(*(xliffeval.analyze(samples / "study", jobs=jobs) for jobs in (1, 2)))


def test_one_large_file_over_two_processes(samples, monkeypatch):
    alone = xliffeval.analyze(samples / "study/translator-a.mqxliff")
    monkeypatch.setattr(schedule, "_LARGE_FILE", 1)
    monkeypatch.setattr(scoring, "_BATCH", 10)
    assert_same(alone, xliffeval.analyze(samples / "study/translator-a.mqxliff", jobs=2))


def test_on_a_dask_cluster(samples):
    from dask.distributed import Client

    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        spread = xliffeval.analyze(samples / "study", executor=client.get_executor())
    assert_same(xliffeval.analyze(samples / "study"), spread)


def test_progress_runs_from_0_to_1(samples):
    shares = []
    xliffeval.analyze(samples / "study", progress=lambda share, name: shares.append(share))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_killed_worker_ends_in_a_message():
    with (
        pytest.raises(XliffevalError, match="worker process was stopped"),
        workers(2, None, 0) as pool,
    ):
        list(pool.map(lambda _: os.kill(os.getpid(), signal.SIGTERM), [1, 2]))


def test_blocks_of_any_size_give_the_same_rows(samples, tmp_path, monkeypatch):
    (tmp_path / "copy.mqxliff").write_bytes((samples / "study/translator-b.mqxliff").read_bytes())
    inputs = [tmp_path, samples / "study", samples / "formats/segments.csv"]
    whole = xliffeval.analyze(inputs)
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", 10)
    assert_frame_equal(xliffeval.analyze(inputs).segments, whole.segments)
    assert whole.segments.filter(translator="translator-b", id="54").height == 1
