"""LHEH5 files through h5py alone: what the other readers' results are compared with."""

import h5py
import numpy as np


class Events:
    def __init__(self, path):
        with h5py.File(path) as file:
            self.names = list(file["events"].attrs["properties"])
            self.table = file["events"][:]
            self.rows = file["particles"][:]
            self.acceptance = file["wellspring/acceptance"][0]
            self.card = file["wellspring/card"][()].decode()
        self.weights = self.table[:, 9:]

    def __len__(self):
        return len(self.table)

    def particles(self, event):
        """Rows of id status mother1 mother2 color1 color2 px py pz e m lifetime spin."""
        count, start = self.table[event, 1:3].astype(int)
        return self.rows[start : start + count]

    def final(self, event):
        """The ids, and rows of px py pz e."""
        lines = self.particles(event)
        lines = lines[lines[:, 1] == 1]
        return lines[:, 0].astype(int), lines[:, 6:10]


def pt(p):
    return np.hypot(p[..., 0], p[..., 1])


def eta(p):
    return np.arcsinh(p[..., 2] / pt(p))


def mass(p):
    return np.sqrt(p[..., 3] ** 2 - (p[..., :3] ** 2).sum(axis=-1))
