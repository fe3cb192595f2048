//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define FILL(i) \
	MOVBLZX spread_list(SI)(BX*1), AX \
	ADDL    R8, BX                    \
	ANDL    R9, BX                    \
	LEAQ    (R10)(AX*8), AX           \
	MOVL    owner_rank(AX), DX        \
	LEAL    1(DX), R12                \
	MOVL    R12, owner_rank(AX)       \
	SHLXL   R11, DX, R12              \
	LZCNTL  R12, R12                  \
	SHLXL   R12, DX, DX               \
	ADDL    owner_fixed(AX), R12      \
	SHLL    $16, DX                   \
	ADDL    DX, R12                   \
	MOVL    R12, (4*i)(DI)

// func fillTableBMI2(table []uint32, s *spread, owners *[256]owner)
TEXT ·fillTableBMI2(SB), NOSPLIT, $0-40
	MOVQ   table_base+0(FP), DI
	MOVQ   table_len+8(FP), CX
	MOVQ   s+24(FP), SI
	MOVQ   owners+32(FP), R10
	MOVL   spread_stride(SI), R8
	MOVL   spread_mask(SI), R9
	LZCNTL CX, R11 // a rank shifted by this has as many leading zeros as the state reads bits
	XORL   BX, BX

fill:
	FILL(0)
	FILL(1)
	FILL(2)
	FILL(3)
	ADDQ $16, DI
	SUBQ $4, CX
	JNE  fill
	RET

// Decoding keeps the lanes' states in eight of BP and R8 to R15, and
//
//	SI  the Decoder
//	DI  this round's symbol in lane 0
//	DX  the address of the window
//	BX  the window: eight bytes of code
//	CX  the number of bits that are left at the bottom of the window

// REFILL moves the window so that 56 to 63 bits are left.
#define REFILL \
	MOVL   CX, AX  \
	SHRL   $3, AX  \
	ADDQ   $7, DX  \
	SUBQ   AX, DX  \
	ORL    $56, CX \
	MOVBEQ (DX), BX

// TAKE and FINISH decode one symbol, and leave the next state in another register.
// The entry serves whole as a bit count, since BZHI looks only at its low byte.
#define TAKE(state) \
	MOVL Decoder_table(SI)(state*4), AX \
	SUBB AL, CL

#define FINISH(lane, state, next) \
	SHRXQ CX, BX, next                         \
	BZHIL AX, next, next                       \
	ADDW  (Decoder_table+2)(SI)(state*4), next \
	MOVB  AH, (lane*const_laneStride)(DI)

#define DECODE(lane, state, next) \
	TAKE(state) \
	FINISH(lane, state, next)

// A window always has the bits of four symbols, and nearly always those of eight. When
// it has not, TRY jumps to its lane's RETRY, which refills and jumps back. A macro cannot
// have labels of its own, so the jumps count instructions: 7 in a TRY, 10 at the end of
// a round, and 8 in a RETRY.
#define TRY(lane, state, next) \
	TAKE(state)                          \
	JCS (7*(8-lane)-2+10+8*(lane-4))(PC) \
	FINISH(lane, state, next)

#define RETRY(lane) \
	ADDB AL, CL \
	REFILL      \
	JMP  (1-8*(lane-3)-10-7*(8-lane))(PC)

// ROUND takes the states in s0 to s7 and leaves them in free to s6. That saves
// an instruction a symbol, and after nine rounds they are back where they were.
#define ROUND(this, following, free, s0, s1, s2, s3, s4, s5, s6, s7) \
this:                   \
	DECODE(0, s0, free) \
	DECODE(1, s1, s0)   \
	DECODE(2, s2, s1)   \
	DECODE(3, s3, s2)   \
	TRY(4, s4, s3)      \
	TRY(5, s5, s4)      \
	TRY(6, s6, s5)      \
	TRY(7, s7, s6)      \
	REFILL              \
	INCQ DI             \
	CMPQ DI, last-8(SP) \
	JNE  following      \
	JMP  done           \
	RETRY(4)            \
	RETRY(5)            \
	RETRY(6)            \
	RETRY(7)

// func decodeRoundsBMI2(d *Decoder, rounds int, pos uint64) (end uint64)
TEXT ·decodeRoundsBMI2(SB), NOSPLIT, $8-32
	MOVQ d+0(FP), SI
	MOVL (Decoder_states+0)(SI), R8
	MOVL (Decoder_states+4)(SI), R9
	MOVL (Decoder_states+8)(SI), R10
	MOVL (Decoder_states+12)(SI), R11
	MOVL (Decoder_states+16)(SI), R12
	MOVL (Decoder_states+20)(SI), R13
	MOVL (Decoder_states+24)(SI), R14
	MOVL (Decoder_states+28)(SI), R15
	LEAQ Decoder_lanes(SI), DI
	MOVQ rounds+8(FP), AX
	ADDQ DI, AX
	MOVQ AX, last-8(SP)

	MOVQ   pos+16(FP), CX
	LEAQ   -1(CX), DX
	SHRQ   $3, DX
	LEAQ   Decoder_code(SI)(DX*1), DX
	NEGL   CX
	ANDL   $7, CX
	ORL    $56, CX
	MOVBEQ (DX), BX

	ROUND(round0, round1, BP, R8, R9, R10, R11, R12, R13, R14, R15)
	ROUND(round1, round2, R15, BP, R8, R9, R10, R11, R12, R13, R14)
	ROUND(round2, round3, R14, R15, BP, R8, R9, R10, R11, R12, R13)
	ROUND(round3, round4, R13, R14, R15, BP, R8, R9, R10, R11, R12)
	ROUND(round4, round5, R12, R13, R14, R15, BP, R8, R9, R10, R11)
	ROUND(round5, round6, R11, R12, R13, R14, R15, BP, R8, R9, R10)
	ROUND(round6, round7, R10, R11, R12, R13, R14, R15, BP, R8, R9)
	ROUND(round7, round8, R9, R10, R11, R12, R13, R14, R15, BP, R8)
	ROUND(round8, round0, R8, R9, R10, R11, R12, R13, R14, R15, BP)

done:
	LEAQ (Decoder_code-8)(SI), AX
	SUBQ AX, DX
	SHLQ $3, DX
	SUBQ CX, DX
	MOVQ DX, end+24(FP)
	RET

// Encoding keeps the lanes' states in the Encoder, and
//
//	SI   the Encoder
//	DI   this round's key in lane 0
//	R8   the bytes from one lane's key to the next lane's
//	R9   the key to code next
//	R10  front.end, R11 front.pending, R12 front.count

#define ENCODE(lane) \
	SUBQ    R8, R9                                       \
	MOVWLZX (R9), AX                                     \
	MOVL    (Encoder_states+4*lane)(SI), BX              \
	MOVL    (Encoder_steps+step_widthBias)(SI)(AX*8), CX \
	ADDL    BX, CX                                       \
	SHRL    $16, CX                                      \
	BZHIL   CX, BX, DX                                   \
	SHLXQ   R12, DX, DX                                  \
	ORQ     DX, R11                                      \
	ADDL    CX, R12                                      \
	SHRXL   CX, BX, BX                                   \
	ADDL    (Encoder_steps+step_nextBias)(SI)(AX*8), BX  \
	MOVWLZX Encoder_next(SI)(BX*2), BX                   \
	MOVL    BX, (Encoder_states+4*lane)(SI)

#define FLUSH \
	MOVBEQ R11, (Encoder_code-8)(SI)(R10*1) \
	MOVL   R12, AX                          \
	ANDL   $56, AX                          \
	SHRXQ  AX, R11, R11                     \
	SHRL   $3, AX                           \
	SUBQ   AX, R10                          \
	ANDL   $7, R12

// func encodeRoundsBMI2(e *Encoder, keys []uint16, f *front)
TEXT ·encodeRoundsBMI2(SB), NOSPLIT, $0-40
	MOVQ e+0(FP), SI
	MOVQ keys_base+8(FP), R13
	MOVQ keys_len+16(FP), R8
	SHRQ $2, R8 // two bytes a key, over eight lanes
	LEAQ (R13)(R8*1), DI
	MOVQ f+32(FP), R14
	MOVQ front_end(R14), R10
	MOVQ front_pending(R14), R11
	MOVQ front_count(R14), R12

round:
	SUBQ $2, DI
	LEAQ (DI)(R8*8), R9
	ENCODE(7)
	ENCODE(6)
	ENCODE(5)
	ENCODE(4)
	FLUSH
	ENCODE(3)
	ENCODE(2)
	ENCODE(1)
	ENCODE(0)
	FLUSH
	CMPQ DI, R13
	JA   round

	MOVQ R10, front_end(R14)
	MOVQ R11, front_pending(R14)
	MOVQ R12, front_count(R14)
	RET
