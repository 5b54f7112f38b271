"""Run many independent jobs on this machine's cores or on a Dask cluster."""

from bot.tools.jobs.progress import progress
from bot.tools.jobs.runner import available_cores, run_jobs

__all__ = ["available_cores", "progress", "run_jobs"]
