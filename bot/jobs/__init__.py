"""Run many independent jobs on this machine's cores or on a Dask cluster."""

from bot.jobs.progress import progress
from bot.jobs.runner import available_cores, run_jobs

__all__ = ["available_cores", "progress", "run_jobs"]
