#!/usr/bin/env bash
# One run on eight GPUs, into histograms. If its time runs out, submit it again.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=01:00:00
set -euo pipefail

mpirun wellspring run card.toml -n "${EVENTS:-1e10}" --yoda all.yoda --resume --max-time 58m
