# SPDX-License-Identifier: MIT
"""Importing this module is the same as calling dev_objectid.install()."""

from dev_objectid import install

install()
