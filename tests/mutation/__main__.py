"""Change one thing in projects that train, train each mutant for real, and compare with mmlint.

A run that ends on one of the trainer's limits (time, memory, downloads, no GPU) is undecided and is not scored.
"""

import argparse
import sys
from pathlib import Path

from tests.mmlab.installation import MMLab
from tests.mmlab.trainer import Trainer
from tests.mutation.campaign import examine
from tests.mutation.mutants import OPERATORS, draw_mutants
from tests.mutation.older import older_installation
from tests.mutation.runs import Runs
from tests.mutation.scoreboard import disagreements, tables
from tests.mutation.seeds import load_seeds


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="decides which mutants are drawn")
    parser.add_argument("--count", type=int, default=600)
    parser.add_argument("--work", type=Path, required=True, help="where the mutants' folders are kept")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the mutants with this in their folder's name")
    parser.add_argument("--kinds", nargs="+", choices=OPERATORS, default=list(OPERATORS), help="the kinds of change")
    parser.add_argument("--train-only", action="store_true", help="do not run mmlint")
    parser.add_argument("--no-shared", action="store_true", help="leave out the seeds in ../shared/cases")
    parser.add_argument("--older", action="store_true", help="train with one older release of each toolbox")
    args = parser.parse_args()

    mmlab = MMLab.locate()
    if not mmlab.installed:
        parser.error(mmlab.how_to_install)
    mmlab = older_installation(mmlab) if args.older else mmlab
    results = []
    with Trainer(mmlab) as trainer:
        runs = Runs(mmlab, trainer)
        seeds = load_seeds(runs, official=not args.older, shared=not args.no_shared)
        # The seeds were written for the pinned releases.
        seeds = [seed for seed in seeds if not args.older or runs.train(seed.project).finished]
        for mutant in draw_mutants(seeds, args.seed, args.count, args.kinds):
            if args.only in mutant.name:
                results.append(examine(mutant, runs, args.work, train_only=args.train_only))
                print(f"{mutant.name} | {mutant.change} | {results[-1].ending:.100}", file=sys.stderr, flush=True)
    if not args.train_only:
        print(*disagreements(results), "", sep="\n")
    print(*tables(results, train_only=args.train_only), sep="\n")


if __name__ == "__main__":
    main()
