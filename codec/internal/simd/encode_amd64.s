//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func hasLZCNT() bool
TEXT ·hasLZCNT(SB), NOSPLIT, $0-1
	MOVL  $0x80000001, AX
	XORL  CX, CX
	CPUID
	BTL   $5, CX
	SETCS ret+0(FP)
	RET

// func fittingAVX2(values []float64, window uint64) (n, moves int)
TEXT ·fittingAVX2(SB), NOSPLIT, $0-48
	MOVQ         values_base+0(FP), SI
	MOVQ         values_len+8(FP), CX
	SUBQ         $8, CX
	MOVQ         window+24(FP), AX
	NOTQ         AX
	VMOVQ        AX, X4
	VPBROADCASTQ X4, Y4                // outside the window
	VPXOR        Y5, Y5, Y5
	VPXOR        Y6, Y6, Y6            // minus the count of zero XORs
	XORQ         AX, AX
	JMP          test

loop:
	VMOVDQU  (SI)(AX*8), Y0
	VMOVDQU  32(SI)(AX*8), Y1
	VPXOR    8(SI)(AX*8), Y0, Y0
	VPXOR    40(SI)(AX*8), Y1, Y1
	VPOR     Y0, Y1, Y2
	VPTEST   Y4, Y2
	JNZ      done
	VPCMPEQQ Y5, Y0, Y0
	VPCMPEQQ Y5, Y1, Y1
	VPADDQ   Y0, Y1, Y0
	VPADDQ   Y0, Y6, Y6
	ADDQ     $8, AX

test:
	CMPQ AX, CX
	JLT  loop

done:
	VEXTRACTI128 $1, Y6, X0
	VPADDQ       X0, X6, X6
	VPSRLDQ      $8, X6, X0
	VPADDQ       X0, X6, X6
	VMOVQ        X6, BX
	ADDQ         AX, BX
	MOVQ         AX, n+32(FP)
	MOVQ         BX, moves+40(FP)
	VZEROUPPER
	RET

// MANTISSAS rounds four values times the power in Y15, with the rounder in Y14.
#define MANTISSAS(values, out) \
	VMULPD values, Y15, out \
	VADDPD Y14, out, out    \
	VSUBPD Y14, out, out

// func differencesAVX2(diffs []int32, values []float64, power float64) (n int)
TEXT ·differencesAVX2(SB), NOSPLIT, $0-64
	MOVQ         diffs_base+0(FP), DI
	MOVQ         diffs_len+8(FP), CX
	ANDQ         $~7, CX
	MOVQ         values_base+24(FP), SI
	VBROADCASTSD power+48(FP), Y15
	MOVQ         $0x4338000000000000, AX
	VMOVQ        AX, X14
	VPBROADCASTQ X14, Y14
	VPCMPEQD     Y13, Y13, Y13
	VPSLLD       $31, Y13, Y13           // what a conversion out of range gives
	XORQ         AX, AX
	JMP          test

loop:
	MANTISSAS(8(SI)(AX*8), Y0)
	MANTISSAS(40(SI)(AX*8), Y1)
	MANTISSAS((SI)(AX*8), Y2)
	MANTISSAS(32(SI)(AX*8), Y3)
	VSUBPD      Y2, Y0, Y2
	VSUBPD      Y3, Y1, Y3
	VCVTTPD2DQY Y2, X2
	VCVTTPD2DQY Y3, X3
	VINSERTI128 $1, X3, Y2, Y2
	VMOVDQU     Y2, (DI)(AX*4)
	VPCMPEQD    Y13, Y2, Y2

	// The decoder's own division must give each value's bits back.
	VDIVPD Y15, Y0, Y0
	VDIVPD Y15, Y1, Y1
	VPXOR  8(SI)(AX*8), Y0, Y0
	VPXOR  40(SI)(AX*8), Y1, Y1
	VPOR   Y0, Y2, Y2
	VPOR   Y1, Y2, Y2
	VPTEST Y2, Y2
	JNZ    done
	ADDQ   $8, AX

test:
	CMPQ AX, CX
	JLT  loop

done:
	MOVQ AX, n+56(FP)
	VZEROUPPER
	RET

// FOLD combines the eight lanes of y with op, into the lowest lane of its half x.
#define FOLD(op, y, x) \
	VEXTRACTI128 $1, y, X0    \
	op           X0, x, x     \
	VPSHUFD      $0x4e, x, X0 \
	op           X0, x, x     \
	VPSHUFD      $0xb1, x, X0 \
	op           X0, x, x

// func summarizeAVX2(diffs []int32, moved []byte) (least, most int32)
TEXT ·summarizeAVX2(SB), NOSPLIT, $0-56
	MOVQ     diffs_base+0(FP), SI
	MOVQ     diffs_len+8(FP), CX
	MOVQ     moved_base+24(FP), DI
	VPCMPEQD Y0, Y0, Y0
	VPSRLD   $1, Y0, Y1            // least
	VPSLLD   $31, Y0, Y2           // most
	VPXOR    Y3, Y3, Y3
	SHRQ     $3, CX
	JZ       done

loop:
	VMOVDQU   (SI), Y0
	VPMINSD   Y0, Y1, Y1
	VPMAXSD   Y0, Y2, Y2
	VPCMPEQD  Y3, Y0, Y0
	VMOVMSKPS Y0, AX
	NOTL      AX
	MOVB      AX, (DI)
	ADDQ      $32, SI
	INCQ      DI
	DECQ      CX
	JNZ       loop

done:
	FOLD(VPMINSD, Y1, X1)
	FOLD(VPMAXSD, Y2, X2)
	VMOVD X1, AX
	VMOVD X2, BX
	MOVL  AX, least+48(FP)
	MOVL  BX, most+52(FP)
	VZEROUPPER
	RET

// func multiplesAVX2(diffs []int32, d *Divisor) (n int)
TEXT ·multiplesAVX2(SB), NOSPLIT, $0-40
	MOVQ         diffs_base+0(FP), SI
	MOVQ         diffs_len+8(FP), CX
	ANDQ         $~7, CX
	MOVQ         d+24(FP), DX
	VPBROADCASTD Divisor_inverse(DX), Y4
	VPBROADCASTD Divisor_limit(DX), Y5
	VPBROADCASTD Divisor_shift(DX), Y6
	MOVL         $32, AX
	VMOVD        AX, X7
	VPBROADCASTD X7, Y7
	VPSUBD       Y6, Y7, Y7              // the other half of the rotation
	XORQ         AX, AX
	JMP          test

loop:
	VPABSD  (SI)(AX*4), Y0
	VPMULLD Y4, Y0, Y0
	VPSRLVD Y6, Y0, Y1
	VPSLLVD Y7, Y0, Y0
	VPOR    Y1, Y0, Y0
	VPMAXUD Y5, Y0, Y0
	VPXOR   Y5, Y0, Y0
	VPTEST  Y0, Y0
	JNZ     done
	ADDQ    $8, AX

test:
	CMPQ AX, CX
	JLT  loop

done:
	MOVQ AX, n+32(FP)
	VZEROUPPER
	RET

// PUT is Tail.Put for a word that holds a code above a byte with its width. The
// recent bits are in R8, the byte to store at is DI, and R9 bits of it are used.
#define PUT(word) \
	SHLXQ   word, R8, R8 \
	MOVBQZX word, DX     \
	SHRQ    $8, word     \
	ORQ     word, R8     \
	ADDQ    R9, DX       \
	MOVQ    DX, R9       \
	NEGQ    DX           \
	SHLXQ   DX, R8, word \
	BSWAPQ  word         \
	MOVQ    word, (DI)   \
	MOVQ    R9, DX       \
	SHRQ    $3, DX       \
	ADDQ    DX, DI       \
	ANDQ    $7, R9

// func packAVX2(buf []byte, tail *bitio.Tail, diffs []int32, c *Code)
TEXT ·packAVX2(SB), NOSPLIT, $0-64
	MOVQ         tail+24(FP), R10
	MOVQ         0(R10), R8
	MOVQ         8(R10), R9
	MOVQ         R9, DI
	SHRQ         $3, DI
	ADDQ         buf_base+0(FP), DI
	ANDQ         $7, R9
	MOVQ         diffs_base+32(FP), SI
	MOVQ         diffs_len+40(FP), CX
	MOVQ         c+56(FP), DX
	VPBROADCASTD (Code_Tick+Divisor_shift)(DX), Y8
	VPBROADCASTD (Code_Tick+Divisor_inverse)(DX), Y9
	VPBROADCASTD Code_Bias(DX), Y10
	VPBROADCASTD Code_Width(DX), Y11
	VPBROADCASTD Code_Zero(DX), Y12
	VPBROADCASTD Code_ZeroWidth(DX), Y13
	VPSUBD       Y10, Y12, Y12                       // what a zero adds to the code
	VPSUBD       Y11, Y13, Y13                       // and to the width
	VPXOR        Y14, Y14, Y14
	SHRQ         $3, CX
	JZ           done

loop:
	// Eight codes in Y0 and their widths in Y1.
	VMOVDQU  (SI), Y0
	VPCMPEQD Y14, Y0, Y1
	VPSRAVD  Y8, Y0, Y0
	VPMULLD  Y9, Y0, Y0
	VPAND    Y12, Y1, Y2
	VPAND    Y13, Y1, Y1
	VPADDD   Y10, Y2, Y2
	VPADDD   Y2, Y0, Y0
	VPADDD   Y11, Y1, Y1

	// Join them in pairs, in the even lanes, and clear the odd lanes.
	VPSRLQ   $32, Y0, Y2
	VPSRLQ   $32, Y1, Y3
	VPSLLVD  Y3, Y0, Y0
	VPOR     Y2, Y0, Y0
	VPADDD   Y3, Y1, Y1
	VPBLENDD $0xaa, Y14, Y0, Y0
	VPBLENDD $0xaa, Y14, Y1, Y1

	// Join the pairs, in the low word of each half.
	VPSRLDQ $8, Y0, Y2
	VPSRLDQ $8, Y1, Y3
	VPSLLVQ Y3, Y0, Y0
	VPOR    Y2, Y0, Y0
	VPADDQ  Y3, Y1, Y1
	VPSLLQ  $8, Y0, Y0
	VPOR    Y1, Y0, Y0

	VEXTRACTI128 $1, Y0, X1
	VMOVQ        X0, AX
	VMOVQ        X1, BX
	PUT(AX)
	PUT(BX)
	ADDQ         $32, SI
	DECQ         CX
	JNZ          loop

done:
	SUBQ buf_base+0(FP), DI
	LEAQ (R9)(DI*8), R9
	MOVQ R8, 0(R10)
	MOVQ R9, 8(R10)
	VZEROUPPER
	RET
