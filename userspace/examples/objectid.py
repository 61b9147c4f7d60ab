# SPDX-License-Identifier: MIT

import os

_device: int = os.open("/dev/objectid", os.O_RDONLY)


def new_id() -> bytes:
    oid = os.read(_device, 12)
    if len(oid) != 12:
        raise OSError("/dev/objectid gave no id")
    return oid


if __name__ == "__main__":
    print(new_id().hex())
