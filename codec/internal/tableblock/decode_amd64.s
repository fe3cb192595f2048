//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "fast_amd64.h"

// func splitAVX2(fields *byte, labels []byte, width uint)
TEXT ·splitAVX2(SB), NOSPLIT, $0-40
	MOVQ         fields+0(FP), DI
	MOVQ         labels_base+8(FP), SI
	MOVQ         labels_len+16(FP), CX
	MOVQ         width+32(FP), DX
	MOVL         $8, AX
	SUBL         DX, AX
	VMOVQ        AX, X2 // moves the upper field to the next byte
	MOVL         $0xff, AX
	BZHIL        DX, AX, AX
	VMOVQ        AX, X3
	VPBROADCASTB X3, Y3 // a field's mask
	XORL         BX, BX

loop:
	VPMOVZXBW (SI)(BX*1), Y0
	VPSLLW    X2, Y0, Y1
	VPOR      Y1, Y0, Y0
	VPAND     Y3, Y0, Y0
	VMOVDQU   Y0, (DI)(BX*2)
	NEXT(16, loop)
	VZEROUPPER
	RET

// func correctAVX2(cells []uint64, marks *uint64) (n int)
TEXT ·correctAVX2(SB), NOSPLIT, $0-40
	MOVQ cells_base+0(FP), DI
	MOVQ cells_len+8(FP), CX
	MOVQ marks+24(FP), SI
	SPLAT($(const_markNull-1), X2, Y2)
	XORL BX, BX

loop:
	VMOVDQU  (SI)(BX*8), Y0
	VPCMPGTQ Y2, Y0, Y1
	VPTEST   Y1, Y1
	JNE      done
	VPADDQ   (DI)(BX*8), Y0, Y0
	VMOVDQU  Y0, (DI)(BX*8)
	NEXT(4, loop)

done:
	MOVQ BX, n+32(FP)
	VZEROUPPER
	RET

#define REBUILD(VALUES, loop) \
	VMOVDQU (SI)(BX*8), Y0 \
	VALUES(Y0, (DI)(BX*8)) \
	NEXT(4, loop)          \
	VZEROUPPER             \
	RET

// func rebuildAVX2(cells []uint64, mantissas *uint64, f form, power, reciprocal float64)
TEXT ·rebuildAVX2(SB), NOSPLIT, $0-56
	MOVQ cells_base+0(FP), DI
	MOVQ cells_len+8(FP), CX
	MOVQ mantissas+24(FP), SI
	GRID(power+40(FP), reciprocal+48(FP))
	XORL BX, BX
	CMPB f+32(FP), $const_formMultiplied
	JEQ  multiplied
	JA   split

divided:
	REBUILD(DIVIDED, divided)

multiplied:
	REBUILD(MULTIPLIED, multiplied)

split:
	REBUILD(SPLIT, split)

// Three columns are the usual case, and fill three whole vectors with four rows.
// Each column is first put in the order in which its words fall in those vectors.
//
// func interleaveThreeAVX2(rows *byte, columns *[4]*uint64, n int)
TEXT ·interleaveThreeAVX2(SB), NOSPLIT, $0-24
	MOVQ rows+0(FP), DI
	MOVQ columns+8(FP), AX
	MOVQ 0(AX), R8
	MOVQ 8(AX), R9
	MOVQ 16(AX), R10
	MOVQ n+16(FP), CX
	XORL BX, BX

loop:
	VPERMQ   $0x6c, (R8)(BX*8), Y0  // a0 a3 a2 a1
	VPSHUFD  $0x4e, (R9)(BX*8), Y1  // b1 b0 b3 b2
	VPERMQ   $0xc6, (R10)(BX*8), Y2 // c2 c1 c0 c3
	VPBLENDD $0x0c, Y1, Y0, Y3
	VPBLENDD $0x30, Y2, Y3, Y3      // a0 b0 c0 a1
	VPBLENDD $0x0c, Y2, Y1, Y4
	VPBLENDD $0x30, Y0, Y4, Y4      // b1 c1 a2 b2
	VPBLENDD $0x0c, Y0, Y2, Y5
	VPBLENDD $0x30, Y1, Y5, Y5      // c2 a3 b3 c3
	VMOVDQU  Y3, (DI)
	VMOVDQU  Y4, 32(DI)
	VMOVDQU  Y5, 64(DI)
	ADDQ     $96, DI
	NEXT(4, loop)
	VZEROUPPER
	RET

// TRANSPOSE transposes the 4 × 4 words of Y0 to Y3.
#define TRANSPOSE \
	VPUNPCKLQDQ Y1, Y0, Y4        \
	VPUNPCKHQDQ Y1, Y0, Y5        \
	VPUNPCKLQDQ Y3, Y2, Y6        \
	VPUNPCKHQDQ Y3, Y2, Y7        \
	VINSERTI128 $1, X6, Y4, Y0    \
	VINSERTI128 $1, X7, Y5, Y1    \
	VPERM2I128  $0x31, Y6, Y4, Y2 \
	VPERM2I128  $0x31, Y7, Y5, Y3

// The order of the stores matters where rows are narrower than four words: a
// row's overhang is overwritten by the next row, and a repeated column by the real one.
//
// func transposeAVX2(rows *byte, rowBytes int, columns *[4]*uint64, n int, toRows bool)
TEXT ·transposeAVX2(SB), NOSPLIT, $0-33
	MOVQ rows+0(FP), DI
	MOVQ rowBytes+8(FP), DX
	LEAQ (DX)(DX*2), SI
	MOVQ columns+16(FP), AX
	MOVQ 0(AX), R8
	MOVQ 8(AX), R9
	MOVQ 16(AX), R10
	MOVQ 24(AX), R11
	MOVQ n+24(FP), CX
	XORL BX, BX
	CMPB toRows+32(FP), $0
	JEQ  fromRows

intoRows:
	VMOVDQU (R8)(BX*8), Y0
	VMOVDQU (R9)(BX*8), Y1
	VMOVDQU (R10)(BX*8), Y2
	VMOVDQU (R11)(BX*8), Y3
	TRANSPOSE
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, (DI)(DX*1)
	VMOVDQU Y2, (DI)(DX*2)
	VMOVDQU Y3, (DI)(SI*1)
	LEAQ    (DI)(DX*4), DI
	NEXT(4, intoRows)
	VZEROUPPER
	RET

fromRows:
	VMOVDQU (DI), Y0
	VMOVDQU (DI)(DX*1), Y1
	VMOVDQU (DI)(DX*2), Y2
	VMOVDQU (DI)(SI*1), Y3
	TRANSPOSE
	VMOVDQU Y3, (R11)(BX*8)
	VMOVDQU Y2, (R10)(BX*8)
	VMOVDQU Y1, (R9)(BX*8)
	VMOVDQU Y0, (R8)(BX*8)
	LEAQ    (DI)(DX*4), DI
	NEXT(4, fromRows)
	VZEROUPPER
	RET
