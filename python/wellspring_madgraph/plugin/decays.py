"""The decay chains of a subprocess, as MadGraph has combined them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Any


@dataclass(frozen=True)
class Particle:
    id: int
    # Empty if it does not decay.
    products: tuple["Particle", ...] = ()

    def finals(self) -> list[int]:
        return [id_ for product in self.products for id_ in product.finals()] or [self.id]

    def overlaps(self, other: "Particle") -> bool:
        """Whether some final state is that of both. A stable particle stands for all its decays."""
        return self.id == other.id and (
            not self.products
            or not other.products
            or sorted(self.finals()) == sorted(other.finals())
            or can_be_paired(self.products, other.products)
        )


def can_be_paired(some: tuple[Particle, ...], others: tuple[Particle, ...]) -> bool:
    return sorted(p.id for p in some) == sorted(p.id for p in others) and any(
        all(map(Particle.overlaps, some, order)) for order in permutations(others)
    )


def outgoing(process: Any) -> tuple[Particle, ...]:
    """A decay goes to the first leg of its kind that has none, as in get_legs_with_decays."""
    left = list(process["decay_chains"])
    particles = []
    for id_ in process.get_final_ids():
        place = next((i for i, decay in enumerate(left) if decay.get_initial_ids() == [id_]), None)
        particles.append(Particle(id_, () if place is None else outgoing(left.pop(place))))
    return tuple(particles)


def decays(process: Any) -> list[tuple[int, int]]:
    """For each particle that decays, a bit for each leg of its products, and its PDG number."""
    # A subprocess that shares another's matrix element has its legs in that one's order, and with
    # their own numbers.
    places = {leg["number"]: place for place, leg in enumerate(process.get_legs_with_decays())}

    def walk(particles: tuple[Particle, ...], first: int) -> Iterator[tuple[int, int]]:
        for particle in particles:
            end = first + len(particle.finals())
            if particle.products:
                yield sum(1 << places[number] for number in range(first, end)), particle.id
                yield from walk(particle.products, first)
            first = end

    return list(walk(outgoing(process), 3))
