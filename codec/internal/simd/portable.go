//go:build !amd64 || purego

package simd

import "github.com/tickproof/tickproof/codec/internal/bitio"

const vector = false

// With vector false, nothing calls these.

func fittingAVX2([]float64, uint64) (int, int)                               { panic(noAssembly) }
func differencesAVX2([]int32, []float64, float64) int                        { panic(noAssembly) }
func summarizeAVX2([]int32, []byte) (int32, int32)                           { panic(noAssembly) }
func multiplesAVX2([]int32, *Divisor) int                                    { panic(noAssembly) }
func packAVX2([]byte, *bitio.Tail, []int32, *Code)                           { panic(noAssembly) }
func unpackAVX2([]int32, []byte, uint64, uint64, int32)                      { panic(noAssembly) }
func pricesAVX2([]float64, []int32, float64, float64, float64) int32         { panic(noAssembly) }
func unpackFlaggedAVX2([]int32, []byte, uint64, uint64, int32) (int, uint64) { panic(noAssembly) }

const noAssembly = "simd: this build has no assembly"
