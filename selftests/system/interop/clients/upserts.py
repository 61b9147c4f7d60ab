# SPDX-License-Identifier: GPL-2.0-only
#
# The manual's ways to give an upsert an id: the first write keeps it, and the second leaves it.

from bson import ObjectId
from pymongo.errors import WriteError

from server import connect

db = connect()
first, second = ObjectId(), ObjectId()

for oid in first, second:
    db.updated.update_one({"key": 1}, {"$set": {"n": 1}, "$setOnInsert": {"_id": oid}}, upsert=True)
assert list(db.updated.find()) == [{"_id": first, "key": 1, "n": 1}]

for oid, doc in (first, {"key": 1, "old": 1}), (second, {"key": 1, "price": "$5"}):
    merged = {"$mergeObjects": [{"$literal": doc}, {"_id": {"$ifNull": ["$_id", oid]}}]}
    db.replaced.update_one({"key": 1}, [{"$replaceWith": merged}], upsert=True)
assert list(db.replaced.find()) == [{"_id": first, "key": 1, "price": "$5"}]

try:
    db.replaced.replace_one({"key": 1}, {"_id": second, "key": 1}, upsert=True)
    raise AssertionError("a replacement changed the _id")
except WriteError as error:
    assert "immutable" in str(error)
