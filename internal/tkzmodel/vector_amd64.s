//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The float instructions here stand in for integer ones that AVX2 lacks, on
// numbers below 2^24, where they give exactly the same results.

// LANES defines a constant with v in seven lanes and last in the eighth.
#define LANES(name, v, last) \
	DATA name<>+0(SB)/4, $(v); DATA name<>+4(SB)/4, $(v); DATA name<>+8(SB)/4, $(v); DATA name<>+12(SB)/4, $(v); \
	DATA name<>+16(SB)/4, $(v); DATA name<>+20(SB)/4, $(v); DATA name<>+24(SB)/4, $(v); \
	DATA name<>+28(SB)/4, $(last); \
	GLOBL name<>(SB), RODATA|NOPTR, $32

#define SPLAT(name, v) LANES(name, v, v)

SPLAT(mixAdd, 0x7F4A7C15)
SPLAT(mixFirst, 0x9E3779B1)
SPLAT(mixSecond, 0x85EBCA6B)
SPLAT(mixThird, 0xC2B2AE35)
SPLAT(one, 1)
SPLAT(certain, 4096<<16)
SPLAT(oneAndAHalf, 0x3FC00000)
LANES(oddOrBias, 1, 8191)
LANES(mirror, 8190, 8191-2047)
SPLAT(countMask, const_maxCount)
SPLAT(highLogit, const_maxLogit)
SPLAT(lowLogit, -const_maxLogit)
SPLAT(highWeight, const_maxWeight)
SPLAT(lowWeight, -const_maxWeight)

// The last lane, which has no context, has a 0 here, so that it always counts as in use.
DATA laneNumbers<>+0(SB)/8, $0x0000000100000000
DATA laneNumbers<>+8(SB)/8, $0x0000000300000002
DATA laneNumbers<>+16(SB)/8, $0x0000000500000004
DATA laneNumbers<>+24(SB)/8, $0x0000000000000006
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $32

#define CHECKS (model_walk+walk_checks)
#define PLACES (model_walk+walk_places)

// FIND sets one context's block.
#define FIND(lane, miss, found) \
	MOVL (CHECKS+4*lane)(DI), AX; \
	MOVL (PLACES+4*lane)(DI), BX; \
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
	MOVL (PLACES+4*lane)(DI), BX; \
	PREFETCHT0 (SI)(BX*1)

// find is findBlocks for the dense table of the model in DI, with the key in AX.
// It learns from the segment before while the blocks are on their way from memory.
TEXT find<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ model_dense(DI), SI
	SHLL $3, AX
	VMOVD AX, X1
	VPBROADCASTD X1, Y1
	VPADDD laneNumbers<>(SB), Y1, Y1

	// Mix, on all lanes. The contexts were just stored one by one, so a single load would wait for them.
	VMOVD model_contexts(DI), X0
	VMOVD (model_contexts+16)(DI), X2
	VPINSRD $1, (model_contexts+4)(DI), X0, X0
	VPINSRD $1, (model_contexts+20)(DI), X2, X2
	VPINSRD $2, (model_contexts+8)(DI), X0, X0
	VPINSRD $2, (model_contexts+24)(DI), X2, X2
	VPINSRD $3, (model_contexts+12)(DI), X0, X0
	VINSERTI128 $1, X2, Y0, Y0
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
	VMOVDQU Y1, CHECKS(DI)
	VPBROADCASTD model_blockShift(DI), Y2
	VPSRLVD Y2, Y0, Y0
	VPSLLD $6, Y0, Y0
	VMOVDQU Y0, PLACES(DI)

	PREFETCH(0)
	PREFETCH(1)
	PREFETCH(2)
	PREFETCH(3)
	PREFETCH(4)
	PREFETCH(5)
	PREFETCH(6)
	CALL learn<>(SB)
	MOVQ model_dense(DI), SI
	VMOVDQU ·newBlock+32(SB), Y3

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

#define ROOT unit__size // in a row
#define OWN (model_walk+walk_own)(DI)
#define HASHED (model_walk+walk_hashed)(DI)
#define INNER (model_walk+walk_inner)(DI)
#define LEAF (model_walk+walk_leaf)(DI)
#define COUNTERS (model_walk+walk_counters)
#define INPUTS (model_walk+walk_inputs)
#define LOGITS (model_walk+walk_logits)
#define FINALS (model_walk+walk_finals)

#include "predict_amd64.h"

// INTERPOLATE adds to R12 the value of a curve, DX/128 of the way from entry AX of a row to the next.
#define INTERPOLATE(row) \
	MOVWLZX unit_curve(row)(AX*2), R13; \
	MOVWLZX (unit_curve+2)(row)(AX*2), R11; \
	SUBL R13, R11; \
	IMULL DX, R11; \
	SHLL $7, R13; \
	ADDL R11, R13; \
	SHRL $11, R13; \
	ADDL R13, R12

// CLAMP jumps to outside if r is beyond a limit, which is rare. There LIMIT brings it back.
#define CLAMP(r, limit, outside, back) \
	LEAL limit(r), AX; \
	CMPL AX, $(2*limit); \
	JA outside; \
back:

#define LIMIT(r, limit, outside, back) \
outside: \
	TESTL r, r; \
	MOVL $limit, r; \
	JGT back; \
	NEGL r; \
	JMP back

// TRAIN_FINAL updates a final weight by its mixer's logit and the miss, times the rate, in R10.
#define TRAIN_FINAL(mixer, weight) \
	MOVL (LOGITS+4*mixer)(DI)(CX*8), AX; \
	IMULL R10, AX; \
	ADDL $(1<<(const_rateShift-1)), AX; \
	SARL $const_rateShift, AX; \
	ADDL AX, weight

// FETCH asks for the first lines of a row: the root's unit, and the weights of its children.
#define FETCH(row) \
	PREFETCHT0 ROOT(row); \
	PREFETCHT0 (ROOT+64)(row); \
	PREFETCHT0 (2*unit__size)(row); \
	PREFETCHT0 (3*unit__size)(row)

// XOR_SHIFTED is a step of Mix, on AX.
#define XOR_SHIFTED(by) \
	MOVL AX, DX; \
	SHRL $by, DX; \
	XORL DX, AX

// func segment(m *model, class, key, inner, path uint32) uint32
TEXT ·segment(SB), NOSPLIT, $16-28
	MOVQ m+0(FP), DI
	MOVL class+8(FP), CX
	CMPB model_vector(DI), $0
	JEQ unprepared
	CMPQ (model_dense+8)(DI), $0
	JEQ unprepared
	CMPB model_classReady(DI)(CX*1), $0
	JEQ unprepared

	// Mix the selector and the class, and look for their row.
	MOVL (model_contexts+4*const_maxContexts)(DI), AX
	ADDL mixAdd<>(SB), AX
	IMULL mixFirst<>(SB), AX
	XOR_SHIFTED(15)
	ADDL CX, AX
	IMULL mixSecond<>(SB), AX
	XOR_SHIFTED(13)
	IMULL mixThird<>(SB), AX
	XOR_SHIFTED(16)
	MOVL AX, DX
	SHRL $(32-const_rowBits), DX
	IMULL $taggedRow__size, DX
	ORL $1, AX
	CMPL AX, (model_hashedRows+taggedRow_tag)(DI)(DX*1)
	JNE unprepared
	MOVQ model_classRows(DI)(CX*8), R8
	MOVQ (model_hashedRows+taggedRow_row)(DI)(DX*1), R9
	FETCH(R8)
	FETCH(R9)

	MOVQ R8, 0(SP)
	MOVQ R9, 8(SP)
	MOVL key+12(FP), AX
	CALL find<>(SB)
	MOVQ 0(SP), R8
	MOVQ 8(SP), R9
	MOVL inner+16(FP), AX
	MOVL path+20(FP), BX
	CALL decide<>(SB)
	MOVL CX, ret+24(FP)
	RET

unprepared:
	RET ·codeSegment(SB)

// func decideVector(m *model, own, hashed *row, inner, path uint32) uint32
TEXT ·decideVector(SB), NOSPLIT, $0-36
	MOVQ m+0(FP), DI
	MOVQ own+8(FP), R8
	MOVQ hashed+16(FP), R9
	MOVL inner+24(FP), AX
	MOVL path+28(FP), BX
	CALL decide<>(SB)
	MOVL CX, ret+32(FP)
	RET

// decide takes the model in DI, the rows in R8 and R9, inner in AX and the path in BX, and
// leaves the leaf in CX. Meanwhile CX is the node, SI the squash table, and R14 and R15 the final weights.
TEXT decide<>(SB), NOSPLIT|NOFRAME, $0
	MOVL AX, INNER
	LEAQ ·squashTable(SB), SI
	MOVQ R8, OWN
	MOVQ R9, HASHED
	MOVL (ROOT+unit_final)(R8), R14
	MOVL (ROOT+unit_final+4)(R8), R15
	VPBROADCASTD model_count(DI), Y12
	VPCMPGTD laneNumbers<>(SB), Y12, Y12
	VPAND mirror<>(SB), Y12, Y12
	VMOVDQU oddOrBias<>(SB), Y11
	VMOVDQU highLogit<>(SB), X14
	VMOVDQU lowLogit<>(SB), X15
	MOVL $1, CX
	PREDICT_NODE

decision:
	// The final mixer.
	MOVL LOGITS(DI)(CX*8), DX
	MOVL (LOGITS+4)(DI)(CX*8), AX
	IMULL R14, DX
	IMULL R15, AX
	ADDL AX, DX
	SARL $16, DX
	CLAMP(DX, const_maxLogit, logitOutside, logitInside)
	ADDL $2048, DX
	MOVL DX, FINALS(DI)(CX*4)

	// The APMs, and the probability in R12.
	MOVWLZX (SI)(DX*2), R10
	LEAL (R10)(R10*1), R12
	MOVL CX, R11
	SHLL $6, R11
	MOVL DX, AX
	SHRL $7, AX
	ADDL R11, AX
	ANDL $127, DX
	INTERPOLATE(R8)
	INTERPOLATE(R9)
	SHRL $2, R12
	CMPL R12, $1
	ADCL $0, R12

	// Both children are predicted while this node is coded, so that no branch depends on its bit.
	LEAL (CX)(CX*1), AX
	MOVL INNER, DX
	SHRXL AX, DX, DX
	TESTL $3, DX
	JEQ code
	MOVL CX, DX
	PREDICT_CHILDREN

code:
	// The coder: R13 low, R11 high, AX mid, and DX minus the bit.
	MOVL LOW, R13
	MOVL HIGH, R11
	MOVL R11, AX
	SUBL R13, AX
	IMULQ R12, AX
	SHRQ $12, AX
	LEAQ 1(AX)(R13*1), R12
	ADDL R13, AX
	CMPB DECODING, $0
	JEQ encode
	MOVL WINDOW, DX
	CMPQ DX, R12

narrow:
	CMOVLCS AX, R11
	CMOVLCC R12, R13
	SBBL DX, DX

	// The final mixer learns at once, since the next decision needs it.
	IMULL $-const_finalRate, R10
	MOVL DX, AX
	ANDL $(4096*const_finalRate), AX
	ADDL AX, R10
	TRAIN_FINAL(0, R14)
	CLAMP(R14, const_maxWeight, firstOutside, firstInside)
	TRAIN_FINAL(1, R15)
	CLAMP(R15, const_maxWeight, secondOutside, secondInside)
	ADDL CX, CX
	SUBL DX, CX

settle:
	MOVL R13, AX
	XORL R11, AX
	SHRL $24, AX
	JEQ shift
	MOVL R13, LOW
	MOVL R11, HIGH
	MOVL INNER, AX
	BTL CX, AX
	JCS decision

	MOVL R14, (ROOT+unit_final)(R8)
	MOVL R15, (ROOT+unit_final+4)(R8)
	MOVL CX, LEAF
	VZEROUPPER
	RET

encode:
	ADDL BX, BX
	JMP narrow

	LIMIT(DX, const_maxLogit, logitOutside, logitInside)
	LIMIT(R14, const_maxWeight, firstOutside, firstInside)
	LIMIT(R15, const_maxWeight, secondOutside, secondInside)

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
	SHLL $8, R11
	ORL $0xFF, R11
	JMP settle

// TRAIN updates the weights of the node's unit in a row. A lane's top half has 16 times the input in
// Y1 and the target in Y3. At a firstRate of 8, the rounded top of input times miss is what train adds.
#define TRAIN(mixer, row) \
	MOVLQSX (LOGITS+4*mixer)(DI)(CX*8), AX; \
	VPBROADCASTW 4096(SI)(AX*2), Y4; \
	VPSUBW Y4, Y3, Y4; \
	VPMULHRSW Y1, Y4, Y4; \
	VPSRAD $16, Y4, Y4; \
	MOVQ row, AX; \
	VPADDD unit_weights(AX)(DX*4), Y4, Y4; \
	VPMINSD Y14, Y4, Y4; \
	VPMAXSD Y15, Y4, Y4; \
	VMOVDQU Y4, unit_weights(AX)(DX*4)

// ADAPT moves the entry at offset DX of a row's curves towards BX.
#define ADAPT(row) \
	MOVQ row, R15; \
	MOVWLZX unit_curve(R15)(DX*2), AX; \
	NEGL AX; \
	ADDL BX, AX; \
	SARL $const_curveShift, AX; \
	ADDW AX, unit_curve(R15)(DX*2)

// func learnVector(m *model)
TEXT ·learnVector(SB), NOSPLIT, $0-8
	MOVQ m+0(FP), DI
	CALL learn<>(SB)
	VZEROUPPER
	RET

// learn updates the counters, mixers and curves of the model in DI, from the walk's leaf up to the root.
TEXT learn<>(SB), NOSPLIT|NOFRAME, $0
	MOVL LEAF, CX
	CMPL CX, $1
	JBE learnt
	MOVQ (model_blocks+0)(DI), R8
	MOVQ (model_blocks+8)(DI), R9
	MOVQ (model_blocks+16)(DI), R10
	MOVQ (model_blocks+24)(DI), R11
	MOVQ (model_blocks+32)(DI), R12
	MOVQ (model_blocks+40)(DI), R13
	MOVQ (model_blocks+48)(DI), R14
	LEAQ ·squashTable(SB), SI
	VMOVDQU one<>(SB), Y11
	VMOVDQU countMask<>(SB), Y12
	VMOVDQU oneAndAHalf<>(SB), Y13
	VMOVDQU highWeight<>(SB), Y14
	VMOVDQU lowWeight<>(SB), Y15

parent:
	SHRL $1, CX
	SBBL BX, BX // minus the bit
	VMOVD BX, X2
	VPBROADCASTD X2, Y2
	MOVL CX, DX
	SHLL $5, DX

	// The counters: distance / (n + 1.5), towards the bit.
	VMOVDQU COUNTERS(DI)(DX*1), Y0
	VPXOR Y2, Y0, Y6
	VPSRLD $10, Y6, Y6
	VPAND Y12, Y0, Y7
	VCVTDQ2PS Y6, Y6
	VCVTDQ2PS Y7, Y8
	VADDPS Y13, Y8, Y8
	VDIVPS Y8, Y6, Y6
	VCVTTPS2DQ Y6, Y6
	VPSLLD $10, Y6, Y6
	VPOR Y11, Y2, Y3
	VPSIGND Y3, Y6, Y6
	VPCMPGTD Y7, Y12, Y7
	VPSUBD Y7, Y0, Y0
	VPSUBD Y6, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VMOVD X0, (R8)(CX*4)
	VPEXTRD $1, X0, (R9)(CX*4)
	VPEXTRD $2, X0, (R10)(CX*4)
	VPEXTRD $3, X0, (R11)(CX*4)
	VMOVD X1, (R12)(CX*4)
	VPEXTRD $1, X1, (R13)(CX*4)
	VPEXTRD $2, X1, (R14)(CX*4)

	// Mixers 1 and 2.
	VMOVDQU INPUTS(DI)(DX*1), Y1
	VPSLLD $20, Y1, Y1
	VPAND certain<>(SB), Y2, Y3
	TRAIN(0, OWN)
	TRAIN(1, HASHED)

	// The APMs' nearest entries.
	MOVL FINALS(DI)(CX*4), AX
	ADDL $64, AX
	SHRL $7, AX
	LEAL (AX)(DX*2), DX
	ANDL $const_curveTarget, BX
	ADAPT(OWN)
	ADAPT(HASHED)

	CMPL CX, $1
	JA parent
	MOVL CX, LEAF

learnt:
	RET
