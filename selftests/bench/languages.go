// SPDX-License-Identifier: GPL-2.0-only
//
// Go's rounds for ./languages.

package main

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/bson/primitive"
	"go.mongodb.org/mongo-driver/version"

	objectid "dev-objectid"
	"dev-objectid/pool"
)

const count = 20000

var kept primitive.ObjectID

func main() {
	driver := "Go " + strings.TrimPrefix(runtime.Version(), "go") + ", driver " + version.Driver
	calls := []struct {
		name string
		loop func() error
	}{
		{"primitive.NewObjectID()", func() error {
			for i := 0; i < count; i++ {
				kept = primitive.NewObjectID()
			}
			return nil
		}},
		{"plain", func() (err error) {
			for i := 0; i < count && err == nil; i++ {
				kept, err = objectid.NewID()
			}
			return err
		}},
		{"pooled", func() (err error) {
			for i := 0; i < count && err == nil; i++ {
				kept, err = pool.New()
			}
			return err
		}},
	}

	for turn := -5; turn < 11; turn++ {
		for _, call := range calls {
			start := time.Now()
			if err := call.loop(); err != nil {
				panic(err)
			}
			cost := float64(time.Since(start)) / count
			if turn >= 0 {
				fmt.Printf("%s\t%s\t%f\n", driver, call.name, cost)
			}
		}
	}
}
