# SPDX-License-Identifier: MIT

from __future__ import annotations

from bson import ObjectId

from objectid import new_id

_init = ObjectId.__init__


def _init_from_device(self: ObjectId, oid: ObjectId | str | bytes | None = None) -> None:
    _init(self, new_id() if oid is None else oid)


setattr(ObjectId, "__init__", _init_from_device)
