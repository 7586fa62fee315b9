"""A matrix element's colour basis: the amplitudes' factors, the matrix, and the flows."""

from typing import Any

from .limits import refuse

COLOURS = 3
FIRST_TAG = 500


class Colour:
    def __init__(self, element: Any) -> None:
        self.element = element
        sums = element.get_color_amplitudes()
        self.flows = len(sums)
        # By the number of an amplitude, and then by flow.
        self.factors: dict[int, dict[int, complex]] = {}
        # Likewise, the highest power of the number of colours in a factor.
        self.orders: dict[int, dict[int, int]] = {}
        for flow, terms in enumerate(sums):
            for (sign, fraction, is_imaginary, power), number in terms:
                factor = sign * float(fraction) * COLOURS**power * (1j if is_imaginary else 1 + 0j)
                factors = self.factors.setdefault(number, {})
                factors[flow] = factors.get(flow, 0) + factor
                orders = self.orders.setdefault(number, {})
                orders[flow] = max(orders.get(flow, power), power)

    def leading_flows(self, amplitudes: list[int]) -> list[bool]:
        """For each flow, whether those amplitudes are in it with their most colours."""
        terms = [term for number in amplitudes for term in self.orders[number].items()]
        highest = max(power for _, power in terms)
        leading = {flow for flow, power in terms if power == highest}
        return [flow in leading for flow in range(self.flows)]

    def matrix(self) -> list[list[float]]:
        if not self.element["color_basis"]:
            return [[1.0]]
        entries = self.element["color_matrix"].col_matrix_fixed_Nc
        if any(imaginary != 0 for _, imaginary in entries.values()):
            refuse("colour matrices that are not real")
        return [[float(entries[i, j][0]) for j in range(self.flows)] for i in range(self.flows)]

    def lines(self) -> list[list[int]]:
        """For each flow, the colour and the anticolour of each leg, counted from 1; 0 for none."""
        process = self.element["processes"][0]
        legs = process.get_legs_with_decays()
        if not self.element["color_basis"]:
            return [[0, 0] * len(legs)]
        outgoing = {
            leg["number"]: process["model"].get_particle(leg["id"]).get_color()
            * (1 if leg["state"] else -1)
            for leg in legs
        }
        return [
            [tag - FIRST_TAG if tag else 0 for leg in legs for tag in flow[leg["number"]]]
            for flow in self.element["color_basis"].color_flow_decomposition(outgoing, 2)
        ]
