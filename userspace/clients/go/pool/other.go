// SPDX-License-Identifier: MIT

//go:build !linux

package pool

import objectid "dev-objectid"

// New returns a fresh id. Only Linux has the device, so there is nothing to pool.
func New() ([12]byte, error) {
	return objectid.NewID()
}
