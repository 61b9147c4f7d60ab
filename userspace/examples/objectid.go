// SPDX-License-Identifier: MIT

package main

import (
	"fmt"
	"io"
	"log"
	"os"
)

// Goroutines move between threads. O_SYNC gives the whole process one order.
var device, openErr = os.OpenFile("/dev/objectid", os.O_RDONLY|os.O_SYNC, 0)

func newID() (id [12]byte, err error) {
	if openErr != nil {
		return id, openErr
	}
	if _, err = io.ReadFull(device, id[:]); err != nil {
		return id, fmt.Errorf("/dev/objectid gave no id: %w", err)
	}
	return id, nil
}

func main() {
	id, err := newID()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", id)
}
