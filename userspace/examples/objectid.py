# SPDX-License-Identifier: MIT

import os

_device: int = os.open("/dev/objectid", os.O_RDONLY)


def new_id() -> bytes:
    return os.read(_device, 12)


if __name__ == "__main__":
    print(new_id().hex())
