"""Messages and progress bars, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer


def printable(text: str) -> str:
    """Names come from other people's files, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def complain(message: str) -> None:
    typer.echo(printable(message), err=True)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None] | None]:
    """Gives a function to call with the work done and expected, if anybody is watching."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(title), visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)
