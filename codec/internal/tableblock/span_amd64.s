//go:build !purego

#include "textflag.h"

// func ascendingAVX2(cells *uint64, n int) bool
TEXT ·ascendingAVX2(SB), NOSPLIT, $0-17
	MOVQ  cells+0(FP), SI
	MOVQ  n+8(FP), CX
	VPXOR Y0, Y0, Y0

eight:
	VMOVDQU  (SI), Y1
	VMOVDQU  32(SI), Y2
	VPCMPGTQ 8(SI), Y1, Y1  // all ones where a cell is above the next
	VPCMPGTQ 40(SI), Y2, Y2
	VPOR     Y1, Y2, Y1
	VPOR     Y1, Y0, Y0
	ADDQ     $64, SI
	SUBQ     $8, CX
	JNZ      eight

	VPTEST Y0, Y0
	SETEQ  ret+16(FP)
	VZEROUPPER
	RET
