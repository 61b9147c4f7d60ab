# SPDX-License-Identifier: GPL-2.0-only
#
# Python's rounds for ./languages.

from platform import python_version
from timeit import timeit

import pymongo
from bson import ObjectId

from dev_objectid import install, new_id  # noqa: F401, for the timed statements

own_init = ObjectId.__init__
install()

COUNT = 5000
DRIVER = f"Python {python_version()}, PyMongo {pymongo.version}"
CALLS = [
    ("ObjectId()", "ObjectId()", own_init),
    ("plain", "ObjectId(new_id())", own_init),
    ("after install()", "ObjectId()", ObjectId.__init__),
]

for turn in range(-1, 11):
    for name, call, init in CALLS:
        ObjectId.__init__ = init
        cost = timeit(call, number=COUNT, globals=globals()) * 1e9 / COUNT
        if turn >= 0:
            print(DRIVER, name, cost, sep="\t")
