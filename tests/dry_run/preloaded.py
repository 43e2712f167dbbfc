"""Runs the child's jobs in the trainer's preloaded processes, which saves importing a framework for each."""

from mmlint.training.dry_run import process


def forking(trainer, framework):
    """A stand-in for `process.execute`."""

    def execute(command, folder, log, seconds, tick):
        run = trainer.train(framework, folder, command[-1], script=process.CHILD, time_limit=int(seconds))
        log.write_text(run.log)
        tick()
        return 0 if run.finished else 1

    return execute
