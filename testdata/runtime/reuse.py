"""Spares Wisk from parsing the same files again, which it does for every record that it looks up.

Each answer is still computed by Wisk or okf-parser, and is kept only for the very bytes that it was computed from.
"""

import copy
import functools
import os

import okf_parser
import okf_parser.service
from ibis.expr.operations import InMemoryTable
from ibis.expr.types import Table


def contents(root: str | os.PathLike) -> tuple:
    """Returns all that Wisk can read of a bundle: its files, and the spec documents beside it."""
    root = os.path.realpath(root)
    return root, tuple(files(root)), tuple(files(os.path.join(root, "..", "specs")))


def files(folder: str):
    if not os.path.isdir(folder):
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        yield entry.path, entry.is_symlink()
        if entry.is_dir(follow_symlinks=False):
            yield from files(entry.path)
        elif entry.is_file():
            with open(entry.path, "rb", buffering=0) as file:
                yield file.read()


def until_changed(function):
    """Keeps the answers of a function of a bundle's path for as long as the bundle stays the same."""
    seen, answers = None, {}

    def wrapper(root, *arguments, **options):
        nonlocal seen, answers
        now = contents(root)
        if now != seen:
            seen, answers = now, {}
        key = repr((arguments, options))
        if key not in answers:
            answers[key] = function(root, *arguments, **options)
        return answers[key]

    return wrapper


def install() -> None:
    """Must run before Wisk is imported, which binds these functions by name."""
    okf_parser.load_bundle = until_changed(okf_parser.load_bundle)
    check_bundle = until_changed(okf_parser.service.check_bundle)
    okf_parser.service.check_bundle = lambda *arguments, **options: copy.deepcopy(check_bundle(*arguments, **options))
    okf_parser.parser.parse_document_text = functools.cache(okf_parser.parser.parse_document_text)
    okf_parser.bundle.markdown_facts = functools.cache(okf_parser.bundle.markdown_facts)

    # A table in memory never changes, and Wisk only reads the rows.
    execute = Table.execute
    rows = functools.lru_cache(maxsize=8)(lambda table: execute(table.to_expr()))

    def execute_once(table, *arguments, **options):
        if arguments or options or not isinstance(table.op(), InMemoryTable):
            return execute(table, *arguments, **options)
        return rows(table.op())

    Table.execute = execute_once
