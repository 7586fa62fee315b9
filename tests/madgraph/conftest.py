"""The plugin in the real MadGraph. scripts/test-madgraph installs both, and runs this."""

import functools
import os

import pytest
from cases import CASES
from project import Project

QUICK = "tt"


@pytest.fixture(scope="session")
def project_of(tmp_path_factory):
    """A case's project, generated and built once."""

    @functools.cache
    def build(name):
        if name != QUICK and os.environ.get("WELLSPRING_TEST_LONG") != "1":
            pytest.skip("it needs WELLSPRING_TEST_LONG=1")
        return Project(tmp_path_factory.mktemp(name), CASES[name])

    return build


@pytest.fixture(scope="session")
def tops(project_of):
    """The project of g g > t t~, with grid.h5 and 2000 events in hard.lhe."""
    project = project_of(QUICK)
    project.run("bases run_card.toml -o grid.h5")
    project.run("spring grid.h5 -n 2000 --set variations.scales=true -o hard.lhe")
    return project
