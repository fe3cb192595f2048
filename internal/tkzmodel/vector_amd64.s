//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SPLAT defines a constant with one value in all eight lanes.
#define SPLAT(name, v) \
	DATA name<>+0(SB)/4, $(v); DATA name<>+4(SB)/4, $(v); DATA name<>+8(SB)/4, $(v); DATA name<>+12(SB)/4, $(v); \
	DATA name<>+16(SB)/4, $(v); DATA name<>+20(SB)/4, $(v); DATA name<>+24(SB)/4, $(v); DATA name<>+28(SB)/4, $(v); \
	GLOBL name<>(SB), RODATA|NOPTR, $32

SPLAT(mixAdd, 0x7F4A7C15)
SPLAT(mixFirst, 0x9E3779B1)
SPLAT(mixSecond, 0x85EBCA6B)
SPLAT(mixThird, 0xC2B2AE35)
SPLAT(one, 1)
SPLAT(three, 3)
SPLAT(mirror, 8190)
SPLAT(countMask, const_maxCount)
SPLAT(bias, const_biasInput)
SPLAT(highLogit, const_maxLogit)
SPLAT(lowLogit, -const_maxLogit)
SPLAT(highWeight, const_maxWeight)
SPLAT(lowWeight, -const_maxWeight)
SPLAT(half, 1<<(const_rateShift-1))

DATA laneNumbers<>+0(SB)/8, $0x0000000100000000
DATA laneNumbers<>+8(SB)/8, $0x0000000300000002
DATA laneNumbers<>+16(SB)/8, $0x0000000500000004
DATA laneNumbers<>+24(SB)/8, $0x0000000700000006
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $32

// FIND sets one context's block from its check at 0(SP) and its offset at 32(SP).
#define FIND(lane, miss, found) \
	MOVL (4*lane)(SP), AX; \
	MOVL (32+4*lane)(SP), BX; \
	CMPL AX, (SI)(BX*1); \
	JNE miss; \
found: \
	ADDQ SI, BX; \
	MOVQ BX, (model_blocks+8*lane)(DI)

// REPLACE tries the other block, which a hit on the first keeps out of the
// cache. Failing that, it takes the block whose node 1 has the smaller count.
#define REPLACE(miss, found) \
miss: \
	MOVL BX, DX; \
	XORL $64, BX; \
	CMPL AX, (SI)(BX*1); \
	JEQ found; \
	MOVBLZX 4(SI)(BX*1), R8; \
	CMPB R8, 4(SI)(DX*1); \
	CMOVLCC DX, BX; \
	VMOVDQU Y3, (SI)(BX*1); \
	VMOVDQU Y3, 32(SI)(BX*1); \
	MOVL AX, (SI)(BX*1); \
	JMP found

#define PREFETCH(lane) \
	MOVL (32+4*lane)(SP), BX; \
	PREFETCHT0 (SI)(BX*1)

// func findVector(m *model, key uint32)
TEXT ·findVector(SB), NOSPLIT, $64-12
	MOVQ m+0(FP), DI
	MOVQ model_dense(DI), SI
	MOVL key+8(FP), AX
	SHLL $3, AX
	VMOVD AX, X1
	VPBROADCASTD X1, Y1
	VPADDD laneNumbers<>(SB), Y1, Y1

	// Mix, on all lanes.
	VMOVDQU model_contexts(DI), Y0
	VPADDD mixAdd<>(SB), Y0, Y0
	VPMULLD mixFirst<>(SB), Y0, Y0
	VPSRLD $15, Y0, Y2
	VPXOR Y2, Y0, Y0
	VPADDD Y1, Y0, Y0
	VPMULLD mixSecond<>(SB), Y0, Y0
	VPSRLD $13, Y0, Y2
	VPXOR Y2, Y0, Y0
	VPMULLD mixThird<>(SB), Y0, Y0
	VPSRLD $16, Y0, Y2
	VPXOR Y2, Y0, Y0

	VPOR one<>(SB), Y0, Y1
	VMOVDQU Y1, 0(SP)
	VPBROADCASTD model_blockShift(DI), Y2
	VPSRLVD Y2, Y0, Y0
	VPSLLD $6, Y0, Y0
	VMOVDQU Y0, 32(SP)
	VMOVDQU ·newBlock+32(SB), Y3

	// A mispredicted miss would hold up the later lanes' loads.
	PREFETCH(1)
	PREFETCH(2)
	PREFETCH(3)
	PREFETCH(4)
	PREFETCH(5)
	PREFETCH(6)

	LEAQ model_idle(DI), AX
	MOVQ AX, (model_blocks+32)(DI)
	MOVQ AX, (model_blocks+40)(DI)
	MOVQ AX, (model_blocks+48)(DI)
	MOVQ model_count(DI), CX
	FIND(0, miss0, found0)
	FIND(1, miss1, found1)
	FIND(2, miss2, found2)
	FIND(3, miss3, found3)
	CMPQ CX, $4
	JEQ done
	FIND(4, miss4, found4)
	CMPQ CX, $5
	JEQ done
	FIND(5, miss5, found5)
	CMPQ CX, $6
	JEQ done
	FIND(6, miss6, found6)

done:
	VZEROUPPER
	RET

	REPLACE(miss0, found0)
	REPLACE(miss1, found1)
	REPLACE(miss2, found2)
	REPLACE(miss3, found3)
	REPLACE(miss4, found4)
	REPLACE(miss5, found5)
	REPLACE(miss6, found6)

#define LOW (model_coder+Coder_low)(DI)
#define HIGH (model_coder+Coder_high)(DI)
#define WINDOW (model_coder+Coder_window)(DI)
#define DECODING (model_coder+Coder_decoding)(DI)
#define BUF (model_coder+Coder_buf)(DI)
#define BUFLEN (model_coder+Coder_buf+8)(DI)
#define POS (model_coder+Coder_pos)(DI)

#define GATHER(lane, into) \
	MOVQ (model_blocks+8*lane)(DI), AX; \
	VPBROADCASTD (AX)(CX*4), into

#define SCATTER(lane, part, from) \
	MOVQ (model_blocks+8*lane)(DI), AX; \
	VPEXTRD $part, from, (AX)(CX*4)

// INTERPOLATE adds to R12 a curve's value in bucket AX, DX/128 of the way along.
#define INTERPOLATE(unit) \
	MOVWLZX unit_curve(unit)(AX*2), R13; \
	MOVWLZX (unit_curve+2)(unit)(AX*2), R14; \
	SUBL R13, R14; \
	IMULL DX, R14; \
	SHLL $7, R13; \
	ADDL R14, R13; \
	SHRL $11, R13; \
	ADDL R13, R12

// ADAPT moves entry R11 of a curve towards DX.
#define ADAPT(unit) \
	MOVWLZX unit_curve(unit)(R11*2), R13; \
	MOVL DX, R14; \
	SUBL R13, R14; \
	SARL $const_curveShift, R14; \
	ADDL R14, R13; \
	MOVW R13, unit_curve(unit)(R11*2)

// TRAIN updates weights by inputs times miss, which it overwrites.
#define TRAIN(weights, inputs, miss, round, high, low) \
	VPMULLD inputs, miss, miss; \
	VPADDD round, miss, miss; \
	VPSRAD $const_rateShift, miss, miss; \
	VPADDD miss, weights, weights; \
	VPMINSD high, weights, weights; \
	VPMAXSD low, weights, weights

// func decideVector(m *model, own, hashed *row, inner, path uint32) uint32
//
// The float instructions stand in for integer ones that AVX2 lacks, on numbers
// below 2^24, where they give exactly the same results.
//
// DI model, CX node, BX path, SI squash table, R8 and R9 the node's units,
// R10 bit, R11 final logit + 2048. Y0 counters, Y1 inputs, Y3 and Y4 weights,
// X5 both logits, X9 final weights, Y10 lanes in use.
TEXT ·decideVector(SB), NOSPLIT, $0-36
	MOVQ m+0(FP), DI
	MOVL path+28(FP), BX
	LEAQ ·squashTable(SB), SI
	MOVQ own+8(FP), AX
	VMOVQ row_final(AX), X9
	VPBROADCASTD model_count(DI), Y10
	VPCMPGTD laneNumbers<>(SB), Y10, Y10
	VMOVDQU one<>(SB), Y11
	VMOVDQU countMask<>(SB), Y12
	VMOVDQU half<>(SB), Y13
	VMOVDQU highWeight<>(SB), Y14
	VMOVDQU lowWeight<>(SB), Y15
	MOVL $1, CX

decision:
	GATHER(0, Y0)
	GATHER(1, Y1)
	GATHER(2, Y2)
	GATHER(3, Y3)
	GATHER(4, Y4)
	GATHER(5, Y5)
	GATHER(6, Y6)
	VPBLENDD $0x02, Y1, Y0, Y0
	VPBLENDD $0x08, Y3, Y2, Y2
	VPBLENDD $0x20, Y5, Y4, Y4
	VPBLENDD $0x0C, Y2, Y0, Y0
	VPBLENDD $0x40, Y6, Y4, Y4
	VPBLENDD $0xF0, Y4, Y0, Y0

	// Stretch: the top half of a float is linearLog plus a constant.
	VPSRLD $19, Y0, Y1
	VPOR Y11, Y1, Y1
	VPXOR mirror<>(SB), Y1, Y2
	VCVTDQ2PS Y1, Y1
	VCVTDQ2PS Y2, Y2
	VPSUBW Y2, Y1, Y1
	VPSRAD $16, Y1, Y1
	VPAND Y10, Y1, Y1
	VPBLENDD $0x80, bias<>(SB), Y1, Y1

	// Mixers 1 and 2.
	MOVQ CX, R8
	SHLQ $7, R8
	MOVQ R8, R9
	ADDQ own+8(FP), R8
	ADDQ hashed+16(FP), R9
	PREFETCHT0 64(R8) // the upper halves of the curves
	PREFETCHT0 64(R9)
	VMOVDQU unit_weights(R8), Y3
	VMOVDQU unit_weights(R9), Y4
	VPMULLD Y1, Y3, Y5
	VPMULLD Y1, Y4, Y6
	VPUNPCKHDQ Y6, Y5, Y7
	VPUNPCKLDQ Y6, Y5, Y5
	VPADDD Y7, Y5, Y5
	VEXTRACTI128 $1, Y5, X6
	VPADDD X6, X5, X5
	VPSHUFD $0x4E, X5, X6
	VPADDD X6, X5, X5
	VPSRAD $16, X5, X5
	VPMINSD highLogit<>(SB), X5, X5
	VPMAXSD lowLogit<>(SB), X5, X5

	// The final mixer.
	VPMULLD X9, X5, X6
	VPSHUFD $0xB1, X6, X7
	VPADDD X7, X6, X6
	VPSRAD $16, X6, X6
	VPMINSD highLogit<>(SB), X6, X6
	VPMAXSD lowLogit<>(SB), X6, X6
	VMOVD X6, R11
	ADDL $2048, R11

	// The APMs, and the probability in R12.
	MOVWLZX (SI)(R11*2), R12
	ADDL R12, R12
	MOVL R11, AX
	SHRL $7, AX
	MOVL R11, DX
	ANDL $127, DX
	INTERPOLATE(R8)
	INTERPOLATE(R9)
	SHRL $2, R12
	CMPL R12, $1
	ADCL $0, R12

	// The coder: R13 low, R14 high, AX mid.
	MOVL LOW, R13
	MOVL HIGH, R14
	MOVL R14, AX
	SUBL R13, AX
	IMULQ R12, AX
	SHRQ $12, AX
	ADDL R13, AX
	CMPB DECODING, $0
	JNE decode
	XORL R10, R10
	LEAL 1(AX), DX
	ADDL BX, BX
	CMOVLCS AX, R14
	CMOVLCC DX, R13
	ADCL $0, R10
	JMP settle

decode:
	// A branch, so that the processor starts on the likelier child at once.
	CMPL AX, WINDOW
	JCC decodedOne
	XORL R10, R10
	LEAL 1(AX), R13
	JMP settle

decodedOne:
	MOVL $1, R10
	MOVL AX, R14

settle:
	MOVL R13, AX
	XORL R14, AX
	SHRL $24, AX
	JEQ shift
	MOVL R13, LOW
	MOVL R14, HIGH

	// The counters: distance * 2 / (2n + 3), towards the bit.
	MOVL R10, AX
	NEGL AX
	VMOVD AX, X2
	VPBROADCASTD X2, Y2
	VPXOR Y2, Y0, Y6
	VPSRLD $10, Y6, Y6
	VPADDD Y6, Y6, Y6
	VPAND Y12, Y0, Y7
	VPADDD Y7, Y7, Y8
	VPADDD three<>(SB), Y8, Y8
	VCVTDQ2PS Y6, Y6
	VCVTDQ2PS Y8, Y8
	VDIVPS Y8, Y6, Y6
	VCVTTPS2DQ Y6, Y6
	VPSLLD $10, Y6, Y6
	VPOR Y11, Y2, Y2
	VPSIGND Y2, Y6, Y6
	VPCMPGTD Y7, Y12, Y7
	VPSUBD Y7, Y0, Y0
	VPSUBD Y6, Y0, Y0
	VEXTRACTI128 $1, Y0, X2
	SCATTER(0, 0, X0)
	SCATTER(1, 1, X0)
	SCATTER(2, 2, X0)
	SCATTER(3, 3, X0)
	SCATTER(4, 0, X2)
	SCATTER(5, 1, X2)
	SCATTER(6, 2, X2)

	// The mixers, towards R12.
	MOVL R10, R12
	SHLL $12, R12
	VMOVQ X5, AX
	MOVLQSX AX, DX
	SARQ $32, AX
	MOVWLZX 4096(SI)(DX*2), DX
	MOVWLZX 4096(SI)(AX*2), AX
	MOVWLZX (SI)(R11*2), R13
	SUBL R12, DX
	SUBL R12, AX
	SUBL R12, R13
	IMUL3L $-const_firstRate, DX, DX
	IMUL3L $-const_firstRate, AX, AX
	IMUL3L $-const_finalRate, R13, R13
	VMOVD DX, X6
	VMOVD AX, X7
	VMOVD R13, X8
	VPBROADCASTD X6, Y6
	VPBROADCASTD X7, Y7
	VPBROADCASTD X8, X8
	TRAIN(X9, X5, X8, X13, X14, X15)
	TRAIN(Y3, Y1, Y6, Y13, Y14, Y15)
	TRAIN(Y4, Y1, Y7, Y13, Y14, Y15)
	VMOVDQU Y3, unit_weights(R8)
	VMOVDQU Y4, unit_weights(R9)

	// The APMs' nearest entries.
	ADDL $64, R11
	SHRL $7, R11
	IMUL3L $const_curveTarget, R10, DX
	ADAPT(R8)
	ADAPT(R9)

	LEAL (R10)(CX*2), CX
	MOVL inner+24(FP), AX
	BTL CX, AX
	JCS decision

	MOVQ own+8(FP), AX
	VMOVQ X9, row_final(AX)
	MOVL CX, ret+32(FP)
	VZEROUPPER
	RET

shift:
	MOVQ POS, DX
	MOVQ BUF, R12
	CMPB DECODING, $0
	JNE read
	MOVL R13, AX
	SHRL $24, AX
	MOVB AX, (R12)(DX*1)
	JMP shifted

read:
	MOVL WINDOW, AX
	SHLL $8, AX
	CMPQ DX, BUFLEN
	JGE pastEnd
	MOVB (R12)(DX*1), AX

pastEnd:
	MOVL AX, WINDOW

shifted:
	INCQ DX
	MOVQ DX, POS
	SHLL $8, R13
	SHLL $8, R14
	ORL $0xFF, R14
	JMP settle
