import pytest

import wellspring_madgraph


def test_the_plugin_replaces_an_earlier_copy(tmp_path):
    for folder in ("madgraph", "PLUGIN/wellspring_output/stale"):
        (tmp_path / folder).mkdir(parents=True)
    plugin = wellspring_madgraph.install(tmp_path)
    assert (plugin / "exporter.py").exists()
    assert (plugin / "template/src/main.cpp").exists()
    assert not (plugin / "stale").exists()


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="not MadGraph's folder"):
        wellspring_madgraph.install(tmp_path)
