import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "navai", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("navai")


@pytest.fixture(scope="session")
def corpus():
    """The folder of levels made by other people."""
    if not os.environ.get("NAVAI_CORPUS"):
        pytest.skip("NAVAI_CORPUS is not set, so there are no third-party levels to test on")
    return Path(os.environ["NAVAI_CORPUS"])
