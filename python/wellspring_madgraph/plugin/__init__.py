"""`output wellspring FOLDER`. MadGraph imports a copy of this package, and reads these names."""

from .exporter import Exporter

new_output = {"wellspring": Exporter}
new_cluster: dict[str, type] = {}
new_interface = None

minimal_mg5amcnlo_version = (3, 5, 0)
maximal_mg5amcnlo_version = (1000, 1000, 1000)
latest_validated_version = (3, 5, 7)
