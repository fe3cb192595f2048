//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "fast_amd64.h"

// func roundAVX2(mantissas []uint64, cells *uint64, power float64)
TEXT ·roundAVX2(SB), NOSPLIT, $0-40
	MOVQ         mantissas_base+0(FP), DI
	MOVQ         mantissas_len+8(FP), CX
	MOVQ         cells+24(FP), SI
	VBROADCASTSD power+32(FP), Y1
	SPLAT($(TWO_TO_52+(1<<51)), X2, Y2) // rounder
	XORL         BX, BX

loop:
	VMULPD  (SI)(BX*8), Y1, Y0
	VADDPD  Y2, Y0, Y0
	VPSUBQ  Y2, Y0, Y0
	VMOVDQU Y0, (DI)(BX*8)
	NEXT(4, loop)
	VZEROUPPER
	RET

// func deviationsAVX2(out []uint64, integers, reference *uint64, stepMask, referenceMask, centre uint64)
TEXT ·deviationsAVX2(SB), NOSPLIT, $0-64
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ integers+24(FP), SI
	MOVQ reference+32(FP), DX
	SPLAT(stepMask+40(FP), X4, Y4)
	SPLAT(referenceMask+48(FP), X5, Y5)
	SPLAT(centre+56(FP), X6, Y6)
	XORL BX, BX

loop:
	VPAND   8(DX)(BX*8), Y5, Y0
	VMOVDQU 8(SI)(BX*8), Y1
	VPSUBQ  Y0, Y1, Y1 // the numbers
	VPAND   (DX)(BX*8), Y5, Y0
	VMOVDQU (SI)(BX*8), Y2
	VPSUBQ  Y0, Y2, Y2 // the numbers a row earlier
	VPAND   Y4, Y2, Y2
	VPSUBQ  Y2, Y1, Y1
	VPSUBQ  Y6, Y1, Y1
	VMOVDQU Y1, (DI)(BX*8)
	NEXT(4, loop)
	VZEROUPPER
	RET

// A large magnitude's grain is the exponent and the top of the fraction of its float.
//
// func grainsAVX2(grains []uint16, quotients *uint64) (span uint64)
TEXT ·grainsAVX2(SB), NOSPLIT, $0-40
	MOVQ  grains_base+0(FP), DI
	MOVQ  grains_len+8(FP), CX
	MOVQ  quotients+24(FP), SI
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5 // span
	SPLAT($TWO_TO_52, X6, Y6)
	SPLAT($((1023+const_grainBits-2)<<(const_grainBits-1)), X7, Y7)
	SPLAT($(1<<const_grainBits), X8, Y8)
	SPLAT($const_zeroGrain, X9, Y9)
	XORL  BX, BX

loop:
	VMOVDQU      (SI)(BX*8), Y0
	VPCMPGTQ     Y0, Y4, Y1     // the signs
	VPXOR        Y1, Y0, Y0     // the magnitudes
	VPOR         Y0, Y5, Y5
	VPOR         Y6, Y0, Y2
	VSUBPD       Y6, Y2, Y2
	VPSRLQ       $(53-const_grainBits), Y2, Y2
	VPSUBQ       Y7, Y2, Y2
	VPCMPGTQ     Y0, Y8, Y3
	VBLENDVPD    Y3, Y0, Y2, Y2 // a small magnitude is its own grain
	VPXOR        Y1, Y2, Y2
	VPADDQ       Y9, Y2, Y2
	VEXTRACTI128 $1, Y2, X3
	VPACKUSDW    X3, X2, X2
	VPACKUSDW    X2, X2, X2
	VMOVQ        X2, (DI)(BX*2)
	NEXT(4, loop)

	VEXTRACTI128 $1, Y5, X0
	VPOR         X0, X5, X5
	VPSRLDQ      $8, X5, X0
	VPOR         X0, X5, X5
	VMOVQ        X5, span+32(FP)
	VZEROUPPER
	RET

// func joinAVX2(pairs []byte, digits *byte, factors uint64)
TEXT ·joinAVX2(SB), NOSPLIT, $0-40
	MOVQ         pairs_base+0(FP), DI
	MOVQ         pairs_len+8(FP), CX
	MOVQ         digits+24(FP), SI
	VMOVQ        factors+32(FP), X2
	VPBROADCASTW X2, Y2
	XORL         BX, BX

loop:
	VMOVDQU      (SI)(BX*2), Y0
	VPMADDUBSW   Y2, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSWB    X1, X0, X0
	VMOVDQU      X0, (DI)(BX*1)
	NEXT(16, loop)
	VZEROUPPER
	RET

// func keysAVX2(keys []uint16, symbols *byte, cuts *tans.Cuts)
TEXT ·keysAVX2(SB), NOSPLIT, $0-40
	MOVQ         keys_base+0(FP), DI
	MOVQ         keys_len+8(FP), CX
	MOVQ         symbols+24(FP), SI
	MOVQ         cuts+32(FP), AX
	VPBROADCASTW 0(AX), Y4
	VPBROADCASTW 2(AX), Y5
	SPLAT($0x0002000200020002, X6, Y6)
	XORL         BX, BX

loop:
	VPMOVZXBW (SI)(BX*1), Y0
	VPCMPGTW  Y0, Y4, Y1 // the class is 2, and -1 for each cut above the symbol
	VPCMPGTW  Y0, Y5, Y0
	VPADDW    Y1, Y0, Y0
	VPADDW    Y6, Y0, Y0
	VPSLLW    $8, Y0, Y0
	VPMOVZXBW 1(SI)(BX*1), Y1
	VPOR      Y1, Y0, Y0
	VMOVDQU   Y0, (DI)(BX*2)
	NEXT(16, loop)
	VZEROUPPER
	RET

// packBMI2 keeps Tail.Recent in R8 and Tail.Pos in R9.

#define WIDTH(i, width) \
	MOVBLZX i(R11)(BX*1), width \
	MOVBLZX (R10)(width*1), width

#define APPEND(i, width) \
	BZHIQ width, (8*i)(SI)(BX*8), AX \
	SHLXQ width, R8, R8              \
	ORQ   AX, R8

// STORE writes the bits that were appended, and those before them in their first byte.
#define STORE(width) \
	MOVL   R9, AX         \
	ANDL   $7, AX         \
	ADDL   width, AX      \
	NEGL   AX             \
	SHLXQ  AX, R8, AX     \
	ADDQ   R9, width      \
	SHRQ   $3, R9         \
	MOVBEQ AX, (DI)(R9*1) \
	MOVQ   width, R9

// func packBMI2(buf *byte, tail *bitio.Tail, quotients []uint64, symbols *byte, widths *[256]uint8)
TEXT ·packBMI2(SB), NOSPLIT, $0-56
	MOVQ buf+0(FP), DI
	MOVQ tail+8(FP), AX
	MOVQ 0(AX), R8
	MOVQ 8(AX), R9
	MOVQ quotients_base+16(FP), SI
	MOVQ quotients_len+24(FP), CX
	MOVQ symbols+40(FP), R11
	MOVQ widths+48(FP), R10
	XORL BX, BX

loop:
	WIDTH(0, R12)
	WIDTH(1, R13)
	WIDTH(2, R14)
	WIDTH(3, R15)
	LEAL (R12)(R13*1), DX
	ADDL R14, DX
	ADDL R15, DX
	CMPL DX, $57
	JA   singly
	APPEND(0, R12)
	APPEND(1, R13)
	APPEND(2, R14)
	APPEND(3, R15)
	STORE(DX)
	NEXT(4, loop)
	JMP  done

singly:
	APPEND(0, R12)
	STORE(R12)
	APPEND(1, R13)
	STORE(R13)
	APPEND(2, R14)
	STORE(R14)
	APPEND(3, R15)
	STORE(R15)
	NEXT(4, loop)

done:
	MOVQ tail+8(FP), AX
	MOVQ R8, 0(AX)
	MOVQ R9, 8(AX)
	RET
