# SPDX-License-Identifier: GPL-2.0-only
#
# usage: inserts.py [own | device]
#
# The rounds of ./inserts, or with an argument PyMongo's writer for them. A writer
# prints its name. For each count that it reads, it inserts that many documents at
# once, and prints the nanoseconds that this took and the last id.

import os
import sys
from platform import python_version
from statistics import median
from subprocess import PIPE, Popen
from time import perf_counter_ns

import dev_objectid

COUNT = 1000
WARM_UP = 10
ROUNDS = 7
# A round has several, as a collection of garbage falls only in some.
PAIRS = 4
SOURCES = ["own", "device"]


def write(ids):
    import pymongo

    if ids == "device":
        dev_objectid.install()
    collection = pymongo.MongoClient(os.environ["URI"]).pymongo[ids]
    print(f"PyMongo {pymongo.version}, Python {python_version()}", flush=True)

    for count in sys.stdin:
        docs = [{"name": "a name", "n": n} for n in range(int(count))]
        start = perf_counter_ns()
        result = collection.insert_many(docs)
        print(perf_counter_ns() - start, result.inserted_ids[-1], flush=True)


def insert(writer, ids):
    print(COUNT, file=writer.stdin, flush=True)
    took, last = writer.stdout.readline().split()
    assert (last[8:14] == dev_objectid.new_id()[4:7].hex()) == (ids == "device"), (ids, last)
    return int(took)


def rates(writers, pairs):
    """Documents a second for each source. The two take turns at going first."""
    took = dict.fromkeys(SOURCES, 0)
    for turn in range(pairs):
        for ids in SOURCES[::(-1) ** turn]:
            took[ids] += insert(writers[ids], ids)
    return [pairs * COUNT * 1e9 / took[ids] for ids in SOURCES]


def compare(*command):
    writers = {ids: Popen([*command, ids], stdin=PIPE, stdout=PIPE, text=True) for ids in SOURCES}
    name, _ = (writer.stdout.readline().strip() for writer in writers.values())

    rates(writers, WARM_UP)
    rounds = [rates(writers, PAIRS) for _ in range(ROUNDS)]
    for writer in writers.values():
        writer.communicate()

    own, device = map(median, zip(*rounds))
    ratios = sorted(device / own for own, device in rounds)
    print(f"{name:32} {own:7.0f} {device:7.0f}  {median(ratios):.3f} ",
          *(f"{ratio:.2f}" for ratio in ratios), flush=True)


if len(sys.argv) > 1:
    write(sys.argv[1])
else:
    print(f"{'Median documents a second':32}     own  device  ratio  of each round", flush=True)
    # V8 must not compile in the other writer's time, nor long after the warm-up.
    compare("node", "--single-threaded", "--invocation-count-for-turbofan=300", "inserts.js")
    compare(sys.executable, "inserts.py")
