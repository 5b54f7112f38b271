"""A Dask cluster on loopback, for tests."""

import logging

import pytest


def local_cluster(workers):
    """Return a cluster of single-threaded worker processes, to use in a `with`."""
    distributed = pytest.importorskip("distributed", reason="the [dask] extra is not installed")
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    )
