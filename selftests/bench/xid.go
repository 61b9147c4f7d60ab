// SPDX-License-Identifier: GPL-2.0-only

// rs/xid as a C archive, so that its rounds interleave with the others'.
package main

import "C"

import (
	"unsafe"

	"github.com/rs/xid"
)

//export make_xids
func make_xids(ids unsafe.Pointer, count C.long) {
	out := unsafe.Slice((*xid.ID)(ids), int(count))
	for i := range out {
		out[i] = xid.New()
	}
}

func main() {}
