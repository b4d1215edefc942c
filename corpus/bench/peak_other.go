//go:build !unix

package main

import "fmt"

func printPeak([]string) { fmt.Print("not measured") }
