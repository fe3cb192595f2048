//go:build !purego

#include "textflag.h"

// The places of the four fields in a word.
DATA ordinals<>+0(SB)/8, $1
DATA ordinals<>+8(SB)/8, $2
DATA ordinals<>+16(SB)/8, $3
DATA ordinals<>+24(SB)/8, $4
GLOBL ordinals<>(SB), RODATA|NOPTR, $32

// FIELDS moves the four fields at bit AX of SI to the bottom of y's words.
#define FIELDS(x, y) \
	MOVQ         AX, BX         \
	SHRQ         $3, BX         \
	MOVQ         (SI)(BX*1), BX \
	BSWAPQ       BX             \
	MOVL         AX, DX         \
	ANDL         $7, DX         \
	SHLXQ        DX, BX, BX     \
	VMOVQ        BX, x          \
	VPBROADCASTQ x, y           \
	VPSRLVQ      Y4, y, y       \
	LEAQ         (AX)(R8*4), AX

// func unpackAVX2(steps []int32, buf []byte, pos, width uint64, least int32)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-68
	MOVQ         steps_base+0(FP), DI
	MOVQ         steps_len+8(FP), CX
	MOVQ         buf_base+24(FP), SI
	MOVQ         pos+48(FP), AX
	MOVQ         width+56(FP), R8
	VMOVQ        R8, X0
	VPBROADCASTQ X0, Y4
	VPMULUDQ     ordinals<>(SB), Y4, Y4
	MOVQ         $64, BX
	VMOVQ        BX, X1
	VPBROADCASTQ X1, Y1
	VPSUBQ       Y4, Y1, Y4             // how far each field lies from the bottom
	VPCMPEQD     Y5, Y5, Y5
	VPSLLD       X0, Y5, Y5             // the bits above a field
	MOVL         least+64(FP), BX
	VMOVD        BX, X6
	VPBROADCASTD X6, Y6
	SHRQ         $3, CX
	JZ           done

loop:
	FIELDS(X0, Y0)
	FIELDS(X1, Y1)
	VSHUFPS $0x88, Y1, Y0, Y0
	VPERMQ  $0xd8, Y0, Y0
	VPANDN  Y0, Y5, Y0
	VPADDD  Y6, Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	DECQ    CX
	JNZ     loop

done:
	VZEROUPPER
	RET

// MOVE takes a run of zero steps and the move after it from the top of AX, of
// which BX bits count. CX is the index of the last step taken, from the end of
// the steps. It leaves by "short" if the move is outside those bits or steps.
#define MOVE \
	LZCNTQ AX, DX           \
	SHLXQ  R8, AX, R13      \
	SUBQ   R8, BX           \
	SUBQ   DX, BX           \
	JLT    short            \
	LEAQ   1(CX)(DX*1), R14 \
	TESTQ  R14, R14         \
	JGE    short            \
	SHLXQ  DX, AX, R12      \
	SHLXQ  DX, R13, AX      \
	SHRXQ  R9, R12, R12     \
	ADDL   R10, R12         \
	MOVL   R12, (DI)(R14*4) \
	MOVQ   R14, CX

// func unpackFlaggedAVX2(steps []int32, buf []byte, pos, width uint64, least int32) (n int, end uint64)
TEXT ·unpackFlaggedAVX2(SB), NOSPLIT, $0-88
	MOVQ  steps_base+0(FP), DI
	MOVQ  steps_len+8(FP), CX
	LEAQ  (DI)(CX*4), DI
	NOTQ  CX
	MOVQ  width+56(FP), R8
	MOVL  $1, AX
	SHLXL R8, AX, AX
	MOVL  least+64(FP), R10
	SUBL  AX, R10              // takes the flag off a field
	INCQ  R8                   // the size of a move
	MOVQ  R8, R9
	NEGQ  R9
	MOVQ  buf_base+24(FP), R15
	MOVQ  buf_len+32(FP), R11
	SUBQ  $8, R11              // the last byte at which to load

	// Start with what is left of the first byte.
	MOVQ    pos+48(FP), DX
	MOVQ    DX, SI
	SHRQ    $3, SI
	ANDQ    $7, DX
	MOVQ    DX, BX
	NEGQ    BX
	CMPQ    SI, R11
	JGT     done
	MOVBQZX (R15)(SI*1), AX
	SHLQ    $56, AX
	SHLXQ   DX, AX, AX
	ADDQ    $8, BX
	INCQ    SI

	// The load's address does not wait for the moves before it. Bits of AX
	// below the count are zeros or the stream's, so they can be loaded twice.
refill:
	CMPQ   SI, R11
	JGT    done
	MOVQ   (R15)(SI*1), DX
	BSWAPQ DX
	SHRXQ  BX, DX, DX
	ORQ    DX, AX
	MOVQ   BX, DX
	XORQ   $63, DX
	SHRQ   $3, DX
	ADDQ   DX, SI
	ORQ    $56, BX
	MOVE
	MOVE
	MOVE
	MOVE
	JMP    refill

	// Take only the zero steps, as far as the bits and the steps reach.
short:
	ADDQ    R8, BX
	ADDQ    DX, BX
	MOVQ    CX, R14
	NOTQ    R14
	CMPQ    DX, BX
	CMOVQGT BX, DX
	CMPQ    DX, R14
	CMOVQGT R14, DX
	SHLXQ   DX, AX, AX
	SUBQ    DX, BX
	ADDQ    DX, CX
	CMPQ    DX, R14
	JNE     refill

done:
	ADDQ steps_len+8(FP), CX
	INCQ CX
	MOVQ CX, n+72(FP)
	SHLQ $3, SI
	SUBQ BX, SI
	MOVQ SI, end+80(FP)
	RET

// PRICES turns four sums in x into prices.
#define PRICES(x, y, out) \
	VCVTDQ2PD x, y      \
	VMULPD    Y14, y, y \
	VADDPD    Y13, y, y \
	VDIVPD    Y15, y, y \
	VMOVUPD   y, out

// func pricesAVX2(prices []float64, steps []int32, base, tick, power float64) (sum int32)
TEXT ·pricesAVX2(SB), NOSPLIT, $0-76
	MOVQ         prices_base+0(FP), DI
	MOVQ         steps_base+24(FP), SI
	MOVQ         steps_len+32(FP), CX
	VBROADCASTSD base+48(FP), Y13
	VBROADCASTSD tick+56(FP), Y14
	VBROADCASTSD power+64(FP), Y15
	VPXOR        X4, X4, X4            // the sum so far, in every lane
	SHRQ         $3, CX
	JZ           done

loop:
	// Running sums within each half, then carried through both.
	VMOVDQU      (SI), Y0
	VPSLLDQ      $4, Y0, Y1
	VPADDD       Y1, Y0, Y0
	VPSLLDQ      $8, Y0, Y1
	VPADDD       Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPSHUFD      $0xff, X0, X2
	VPADDD       X2, X1, X1
	VPADDD       X4, X0, X0
	VPADDD       X4, X1, X1
	VPSHUFD      $0xff, X1, X4
	PRICES(X0, Y0, (DI))
	PRICES(X1, Y1, 32(DI))
	ADDQ         $32, SI
	ADDQ         $64, DI
	DECQ         CX
	JNZ          loop

done:
	VMOVD X4, AX
	MOVL  AX, sum+72(FP)
	VZEROUPPER
	RET
