// The part of a decision that no other decision of its segment changes: from the counters to the
// logits of mixers 1 and 2. The macros take the model in DI, the rows in R8 and R9, oddOrBias in Y11,
// mirror in the lanes of Y12 that are in use, and the logits' limits in X14 and X15.

#define GATHER_TWO(lane, into) \
	MOVQ (model_blocks+8*lane)(DI), AX; \
	VPBROADCASTQ (AX)(DX*8), into

// STRETCH turns counters into inputs. The top half of a float is linearLog plus a constant.
// An unused lane is not mirrored, and so gives 0. The last lane compares 8191 with 2047, which gives biasInput.
#define STRETCH(y) \
	VPSRLD $19, y, y; \
	VPOR Y11, y, y; \
	VPXOR Y12, y, Y2; \
	VCVTDQ2PS y, y; \
	VCVTDQ2PS Y2, Y2; \
	VPSUBW Y2, y, y; \
	VPSRAD $16, y, y

// PRODUCTS leaves in inputs four partial sums of mixer 1 and, between them, four of mixer 2.
// The units are at 4×at + offset in the rows. The upper halves of their curves are fetched too.
#define PRODUCTS(offset, at, inputs) \
	PREFETCHT0 (offset+64)(R8)(at*4); \
	PREFETCHT0 (offset+64)(R9)(at*4); \
	VPMULLD (offset+unit_weights)(R8)(at*4), inputs, Y2; \
	VPMULLD (offset+unit_weights)(R9)(at*4), inputs, Y3; \
	VPUNPCKLDQ Y3, Y2, inputs; \
	VPUNPCKHDQ Y3, Y2, Y2; \
	VPADDD Y2, inputs, inputs

// LOGITS_OF_SUMS adds the halves of Y0 and Y2, and turns the sums into logits in X0.
#define LOGITS_OF_SUMS \
	VPADDD Y2, Y0, Y0; \
	VEXTRACTI128 $1, Y0, X2; \
	VPADDD X2, X0, X0; \
	VPSRAD $16, X0, X0; \
	VPMINSD X14, X0, X0; \
	VPMAXSD X15, X0, X0

// PREDICT_CHILDREN stores the counters, inputs and logits of the two children of node DX.
#define PREDICT_CHILDREN \
	GATHER_TWO(0, Y0); \
	GATHER_TWO(1, Y1); \
	GATHER_TWO(2, Y2); \
	GATHER_TWO(3, Y3); \
	GATHER_TWO(4, Y4); \
	GATHER_TWO(5, Y5); \
	GATHER_TWO(6, Y6); \
	VPBLENDD $0x0C, Y1, Y0, Y0; \
	VPBLENDD $0x0C, Y3, Y2, Y2; \
	VPBLENDD $0xC0, Y5, Y4, Y4; \
	VPBLENDD $0xF0, Y4, Y0, Y4; \
	VPBLENDD $0xF0, Y6, Y2, Y2; \
	VSHUFPS $0x88, Y2, Y4, Y0; \
	VSHUFPS $0xDD, Y2, Y4, Y1; \
	SHLL $6, DX; \
	VMOVDQU Y0, COUNTERS(DI)(DX*1); \
	VMOVDQU Y1, (COUNTERS+32)(DI)(DX*1); \
	STRETCH(Y0); \
	STRETCH(Y1); \
	VMOVDQU Y0, INPUTS(DI)(DX*1); \
	VMOVDQU Y1, (INPUTS+32)(DI)(DX*1); \
	PRODUCTS(0, DX, Y0); \
	PRODUCTS(unit__size, DX, Y1); \
	VPUNPCKLQDQ Y1, Y0, Y2; \
	VPUNPCKHQDQ Y1, Y0, Y0; \
	LOGITS_OF_SUMS; \
	SHRL $2, DX; \
	VMOVDQU X0, LOGITS(DI)(DX*1)

#define GATHER_ONE(lane, into) \
	MOVQ (model_blocks+8*lane)(DI), AX; \
	VPBROADCASTD (AX)(CX*4), into

// PREDICT_NODE does the same for node CX.
#define PREDICT_NODE \
	GATHER_ONE(0, Y0); \
	GATHER_ONE(1, Y1); \
	GATHER_ONE(2, Y2); \
	GATHER_ONE(3, Y3); \
	GATHER_ONE(4, Y4); \
	GATHER_ONE(5, Y5); \
	GATHER_ONE(6, Y6); \
	VPBLENDD $0x02, Y1, Y0, Y0; \
	VPBLENDD $0x08, Y3, Y2, Y2; \
	VPBLENDD $0x20, Y5, Y4, Y4; \
	VPBLENDD $0x0C, Y2, Y0, Y0; \
	VPBLENDD $0x40, Y6, Y4, Y4; \
	VPBLENDD $0xF0, Y4, Y0, Y0; \
	MOVL CX, AX; \
	SHLL $5, AX; \
	VMOVDQU Y0, COUNTERS(DI)(AX*1); \
	STRETCH(Y0); \
	VMOVDQU Y0, INPUTS(DI)(AX*1); \
	PRODUCTS(0, AX, Y0); \
	VPSHUFD $0x4E, Y0, Y2; \
	LOGITS_OF_SUMS; \
	VMOVQ X0, LOGITS(DI)(CX*8)
