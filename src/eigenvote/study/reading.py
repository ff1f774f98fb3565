"""Read a cohort as its study describes it."""

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.loading import load_cohort
from eigenvote.io.sources import fetch_sources
from eigenvote.settings.study import Section, Study


def read_cohort(name: str, settings: Section, study: Study, *, training: bool) -> Cohort:
    """Downloads come from the cache, unless it has been cleared since they were fetched."""
    return load_cohort(
        name,
        dict(settings),
        fetch_sources(dict(settings), downloads=study.downloads),
        training=training,
        seed=study.seed if "split" in settings else 0,
        limits=study.limits,
        batches=study.remove.batches,
        outcome=study.outcome,
    )
