#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Writes each row of a CSV file as a document for mongoimport, with an _id of the row's time.

If any row is bad, it writes nothing. The same table always gets the same ids.
"""

import argparse
import csv
import hashlib
import io
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

# Of those that split the titles equally well, the first is taken. So a single column keeps
# its commas.
SEPARATORS = "\t,;|"
SPACES = " \t\N{NO-BREAK SPACE}"
TITLES_WITHIN = 100  # lines
MESSAGES_MAX = 20
DOCUMENT_MAX = 16_000_000  # bytes; MongoDB's limit, less room for the _id
COUNTERS = 2**24


class Row(NamedTuple):
    first: int  # the numbers of its lines
    last: int
    cells: list[str]


class Header(NamedTuple):
    row: Row
    separator: str
    time_column: int


def report(messages: list[str]) -> None:
    for message in messages[:MESSAGES_MAX]:
        print(f"backfill.py: {message}", file=sys.stderr)
    if len(messages) > MESSAGES_MAX:
        print(f"backfill.py: and {len(messages) - MESSAGES_MAX} more", file=sys.stderr)


def refuse(*messages: str) -> NoReturn:
    report(list(messages))
    sys.exit(1)


def read_lines(path: Path, encoding: str) -> list[str]:
    try:
        text = path.read_bytes().decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[:error.start].decode(encoding)
        line = 1 + len(re.findall(r"\r\n?|\n", before))
        refuse(f"line {line}: not {encoding}; name the file's encoding, as in --encoding cp1252")
    except LookupError:
        refuse(f"no such encoding as {encoding!r}")
    return io.StringIO(text.removeprefix("\N{BYTE ORDER MARK}"), newline=None).readlines()


def trim(cell: str, source: list[str]) -> str:
    """Drops the spaces around a cell, unless its lines have them inside quotes."""
    bare = cell.strip(SPACES)
    if bare != cell and '"' + cell.replace('"', '""') + '"' in "".join(source):
        return cell
    return bare


def read_rows(lines: list[str], separator: str, skip: int = 0,
              strict: bool = True) -> Iterator[Row]:
    """The rows that are not empty, once that many lines are skipped."""
    reader = csv.reader(lines[skip:], delimiter=separator, skipinitialspace=True, strict=strict)
    last = skip
    try:
        for cells in reader:
            first, last = last + 1, skip + reader.line_num
            if "".join(cells).strip():
                source = lines[first - 1:last]
                yield Row(first, last, [trim(cell, source) for cell in cells])
    except csv.Error:
        refuse(f"line {last + 1}: a quote is not closed, or text follows the closing quote")


def fold(title: str) -> str:
    return re.sub(r"[\s_]", "", title).casefold()


def find_header(lines: list[str], column: str) -> Header:
    """The first row that has the column's title, with the separator that splits it most."""
    rows = [(row, separator) for separator in SEPARATORS
            for row in read_rows(lines[:TITLES_WITHIN], separator, strict=False)]
    rows.sort(key=lambda pair: (pair[0].first, -len(pair[0].cells)))
    for row, separator in rows:
        found = [index for index, title in enumerate(row.cells) if fold(title) == fold(column)]
        if len(found) > 1:
            refuse(f"line {row.first}: two columns have one title, {column!r}")
        if found:
            # Read strictly this time.
            return Header(next(read_rows(lines, separator, row.first - 1)), separator, found[0])
    if not rows:
        refuse("the file is empty")
    widest = max((row for row, _ in rows), key=lambda row: sum(map(bool, row.cells)))
    refuse(f"line {widest.first}: no such column as {column!r}; "
           f"the titles are {', '.join(map(repr, widest.cells))}")


def field_names(header: Row) -> list[str]:
    names = []
    for number, title in enumerate(header.cells, 1):
        name = "original_id" if title.strip() == "_id" else title.strip() or f"column {number}"
        if name in names:
            refuse(f"line {header.first}: two columns have one title, {name!r}")
        if "\0" in name:
            refuse(f"line {header.first}: a title has a NUL, which MongoDB refuses")
        names.append(name)
    return names


def make_ids(times: list[str], options: list[str]) -> subprocess.CompletedProcess[str]:
    """Runs objectid make. Its line 1 is a title, and a bad time gives an empty line."""
    text = "time\n" + "".join(time.replace("\n", " ") + "\n" for time in times)
    return subprocess.run(["objectid", "make", "--time", "-", "--header", *options],
                          input=text, capture_output=True, encoding="utf-8")


def fault_of(cells: list[str], header: Header, width: int) -> str:
    """Why the cells make no document, or nothing. Up to the width, spare cells may be empty."""
    titles = header.row.cells
    if len(cells) > width or any(cells[len(titles):]):
        return "more cells than titles; a cell with a separator in it needs quotes"
    if len(cells) <= header.time_column or not cells[header.time_column].strip():
        return "no time"
    if any(titles[len(cells):]):
        return "fewer cells than titles"
    return ""


def check_rows_above(lines: list[str], header: Header, options: list[str]) -> None:
    """What is above the titles is skipped, so it must not be data, as after a careless sort."""
    above = read_rows(lines[:header.row.first - 1], header.separator, strict=False)
    rows = [row for row in above if not fault_of(row.cells, header, len(row.cells))]
    made = make_ids([row.cells[header.time_column] for row in rows], options)
    for row, made_id in zip(rows, made.stdout.splitlines()[1:]):
        if made_id and sum(map(bool, row.cells)) >= min(2, len(row.cells)):
            refuse(f"line {row.first}: a row with a time, above the titles")


def read_table(lines: list[str], header: Header) -> tuple[list[int], list[str], list[bytes]]:
    """Each row's line, its time, and its document with no _id."""
    titles, names = header.row.cells, field_names(header.row)
    widths = (len(row.cells) for row in read_rows(lines, header.separator, header.row.last))
    # Some programs end every row with a separator.
    width = max(len(titles), min(widths, default=0))
    numbers, times, documents, faults, warnings = [], [], [], [], []

    for first, last, cells in read_rows(lines, header.separator, header.row.last):
        fields = {name: cell for name, title, cell in zip(names, titles, cells) if title or cell}
        document = json.dumps(fields, ensure_ascii=False).encode()
        fault = fault_of(cells, header, width)
        if fault or len(document) > DOCUMENT_MAX:
            faults.append(f"line {first}: {fault or 'too large for MongoDB'}")
            continue
        if last > first:
            warnings.append(f"warning: a cell spans lines {first} to {last}; check its quotes")
        numbers.append(first)
        times.append(cells[header.time_column])
        documents.append(document)

    if faults:
        refuse(*faults)
    if not documents:
        refuse(f"line {header.row.first}: no rows follow the titles")
    report(warnings)
    return numbers, times, documents


def parts_of(documents: list[bytes]) -> list[str]:
    """Options that take the ids' other parts from the table, where make would draw them."""
    if len(documents) > COUNTERS:
        refuse(f"more than {COUNTERS:,} rows; split the file")
    digest = hashlib.sha256()
    for document in documents:
        digest.update(document)
    bits = digest.hexdigest()
    counter = int(bits[10:], 16) % (COUNTERS - len(documents) + 1)
    return [f"--machine={bits[:6]}", f"--pid=0x{bits[6:10]}", f"--counter={counter}"]


def backfill(path: Path, column: str, encoding: str, options: list[str]) -> None:
    lines = read_lines(path, encoding)
    header = find_header(lines, column)
    check_rows_above(lines, header, options)
    numbers, times, documents = read_table(lines, header)

    # The user's options come last, and so win.
    made = make_ids(times, parts_of(documents) + options)
    messages = [re.sub(r"line (\d+):", lambda match: f"line {numbers[int(match[1]) - 2]}:",
                       message.removeprefix("objectid: "), count=1)
                for message in made.stderr.splitlines()]
    ids = made.stdout.splitlines()[1:]
    if made.returncode or len(ids) != len(documents):
        refuse(*messages or ["objectid make failed"])
    report(messages)

    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        for made_id, document in zip(ids, documents):
            output.write(b'{"_id": {"$oid": "%s"}, %s\n' % (made_id.encode(), document[1:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("column", help="the title of the times")
    parser.add_argument("--encoding", default="UTF-8", help="the file's; UTF-8 by default")
    make = parser.add_argument_group("options of objectid make")
    for name in "--zone", "--machine", "--pid", "--counter":
        make.add_argument(name, dest="options", action="append", type=(name + "={}").format,
                          metavar=name[2:].upper())
    for name in "--day-first", "--month-first":
        make.add_argument(name, dest="options", action="append_const", const=name)
    args = parser.parse_args()

    csv.field_size_limit(sys.maxsize)
    try:
        backfill(args.file, args.column, args.encoding, args.options or [])
    except (OSError, UnicodeError) as error:
        refuse(str(error))


if __name__ == "__main__":
    main()
