#!/usr/bin/env bash
# 1e9 showered events in 100 jobs, from one grid:
#     bases card.toml -o grid.h5
#     sbatch slurm.sh
#     wellspring merge part_*.yoda -o all.yoda
# A job that was killed goes on where it was, when it is requeued or as in: sbatch --array=17 slurm.sh
#SBATCH --array=0-99
#SBATCH --gpus=1
#SBATCH --cpus-per-task=4
#SBATCH --time=00:30:00
#SBATCH --requeue
#SBATCH --output=part_%a.log
#SBATCH --open-mode=append
set -euo pipefail

part=$SLURM_ARRAY_TASK_ID
hard=hard_$part.h5
if [[ ! -e part_$part.yoda ]]; then
  [[ -e $hard ]] || spring grid.h5 -n "${EVENTS:-1e9}" --shard "$part/100" -o "$hard" --resume
  shower "$hard" --yoda "part_$part.yoda" --resume
fi
rm -f "$hard"
