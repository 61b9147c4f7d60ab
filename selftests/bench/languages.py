# SPDX-License-Identifier: GPL-2.0-only
#
# Python's rounds for ./languages.

from timeit import timeit

import pymongo
from bson import ObjectId

from objectid import new_id

own_init = ObjectId.__init__
import device_ids  # noqa: E402, F401

COUNT = 5000
CALLS = [
    ("ObjectId()", "ObjectId()", own_init),
    ("new_id()", "new_id()", own_init),
    ("ObjectId(new_id())", "ObjectId(new_id())", own_init),
    ("ObjectId(), device_ids", "ObjectId()", ObjectId.__init__),
]

for turn in range(-1, 11):
    for name, call, init in CALLS:
        ObjectId.__init__ = init
        cost = timeit(call, number=COUNT, globals=globals()) * 1e9 / COUNT
        if turn >= 0:
            print(f"PyMongo {pymongo.version}", name, cost, sep="\t")
