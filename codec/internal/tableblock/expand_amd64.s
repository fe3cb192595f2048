//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "fast_amd64.h"

// For VPSHUFB: the second of four numbers goes to the third and the fourth.
DATA secondUp<>+0(SB)/8, $0x8080808080808080
DATA secondUp<>+8(SB)/8, $0x0706050407060504
GLOBL secondUp<>(SB), RODATA|NOPTR, $16

// For VPSHUFB: each number's low byte fills the number.
DATA lowBytes<>+0(SB)/8, $0x0404040400000000
DATA lowBytes<>+8(SB)/8, $0x0c0c0c0c08080808
GLOBL lowBytes<>(SB), RODATA|NOPTR, $16

// RUNNING_SUM sets sums to the running sums of the eight numbers in y. It uses Y3, and needs secondUp in Y15.
#define RUNNING_SUM(y, sums) \
	VPSLLQ     $32, y, Y3        \
	VPADDD     Y3, y, sums       \
	VPSHUFB    Y15, sums, Y3     \
	VPADDD     Y3, sums, sums    \
	VPSHUFD    $0xff, sums, Y3   \
	VPERM2I128 $0x08, Y3, Y3, Y3 \
	VPADDD     Y3, sums, sums

// LOOK_UP sets x to the entries of four rows. A gather would take more instructions inside the processor.
#define LOOK_UP(row, x) \
	MOVBLZX (row+0)(SI)(BX*1), AX                     \
	VMOVD   fastExpansion_entries(DI)(AX*4), x        \
	MOVBLZX (row+1)(SI)(BX*1), AX                     \
	VPINSRD $1, fastExpansion_entries(DI)(AX*4), x, x \
	MOVBLZX (row+2)(SI)(BX*1), AX                     \
	VPINSRD $2, fastExpansion_entries(DI)(AX*4), x, x \
	MOVBLZX (row+3)(SI)(BX*1), AX                     \
	VPINSRD $3, fastExpansion_entries(DI)(AX*4), x, x

// func termsAVX2(f *fastExpansion, rowBins []byte, offsets *byte, pos uint64) (done int, end uint64)
TEXT ·termsAVX2(SB), NOSPLIT, $0-64
	MOVQ f+0(FP), DI
	MOVQ rowBins_base+8(FP), SI
	MOVQ rowBins_len+16(FP), CX
	MOVQ offsets+32(FP), R8
	MOVQ pos+40(FP), R9

	VBROADCASTI128 secondUp<>(SB), Y15
	SPLAT($0x000000ff000000ff, X13, Y13)
	XORL           BX, BX

	// Two loops, since the processor overlaps short chains of steps better than long ones.
lookUp:
	LOOK_UP(0, X0)
	LOOK_UP(4, X1)
	VINSERTI128 $1, X1, Y0, Y0
	VMOVDQU     Y0, fastExpansion_terms(DI)(BX*4)
	VPAND       Y13, Y0, Y1
	RUNNING_SUM(Y1, Y1)
	VMOVDQU     Y1, fastExpansion_ends(DI)(BX*4)
	NEXT(8, lookUp)

	VBROADCASTI128 lowBytes<>(SB), Y14
	SPLAT($0x0000000700000007, X12, Y12)
	SPLAT($0x0000002000000020, X11, Y11)
	SPLAT($0x0001020300010203, X10, Y10)
	MOVL           $3, R10
	XORL           BX, BX
	VMOVD          R9, X9
	VPBROADCASTD   X9, Y9 // pos mod 8

loop:
	MOVL           (fastExpansion_ends+28)(DI)(BX*4), AX
	CMPL           AX, $const_windowBits
	JA             done
	SHRXQ          R10, R9, DX
	VBROADCASTI128 (R8)(DX*1), Y5 // the window
	ADDQ           AX, R9
	VMOVDQU        fastExpansion_terms(DI)(BX*4), Y0
	VPAND          Y13, Y0, Y1    // the widths
	VPADDD         fastExpansion_ends(DI)(BX*4), Y9, Y2
	VPSUBD         Y1, Y2, Y2     // the bit in the window at which each offset starts
	VPBROADCASTD   (fastExpansion_ends+28)(DI)(BX*4), Y4
	VPADDD         Y4, Y9, Y9
	VPAND          Y12, Y9, Y9
	VPSRLD         $3, Y2, Y3
	VPSHUFB        Y14, Y3, Y3
	VPADDD         Y10, Y3, Y3
	VPSHUFB        Y3, Y5, Y5     // the four bytes from there, top byte first
	VPAND          Y12, Y2, Y2
	VPSLLVD        Y2, Y5, Y5
	VPSUBD         Y1, Y11, Y1
	VPSRLVD        Y1, Y5, Y5     // the offsets
	VPSRAD         $8, Y0, Y0
	VPADDD         Y5, Y0, Y0
	VMOVDQU        Y0, fastExpansion_terms(DI)(BX*4)
	NEXT(8, loop)

done:
	MOVQ BX, done+48(FP)
	MOVQ R9, end+56(FP)
	VZEROUPPER
	RET

// func sparseTermsAVX2(f *fastExpansion, rowBins []byte, offsets *byte, pos uint64) (done int, end uint64)
TEXT ·sparseTermsAVX2(SB), NOSPLIT, $0-64
	MOVQ           f+0(FP), DI
	MOVQ           rowBins_base+8(FP), SI
	MOVQ           rowBins_len+16(FP), CX
	MOVQ           offsets+32(FP), R8
	MOVQ           pos+40(FP), R9
	VBROADCASTI128 fastExpansion_constants(DI), Y4
	SPLAT($0x8080808080808080, X5, Y5) // hasOffset
	XORL           BX, BX

loop:
	VPSHUFB      (SI)(BX*1), Y4, Y0
	VPCMPEQB     Y5, Y0, Y1
	VPMOVMSKB    Y1, R10 // the rows that have an offset
	VEXTRACTI128 $1, Y0, X2
	VPSRLDQ      $8, X0, X1
	VPSRLDQ      $8, X2, X3
	VPMOVSXBD    X0, Y0
	VPMOVSXBD    X1, Y1
	VPMOVSXBD    X2, Y2
	VPMOVSXBD    X3, Y3
	VMOVDQU      Y0, (fastExpansion_terms+0)(DI)(BX*4)
	VMOVDQU      Y1, (fastExpansion_terms+32)(DI)(BX*4)
	VMOVDQU      Y2, (fastExpansion_terms+64)(DI)(BX*4)
	VMOVDQU      Y3, (fastExpansion_terms+96)(DI)(BX*4)
	TESTL        R10, R10
	JNE          mend

next:
	NEXT(32, loop)

done:
	MOVQ BX, done+48(FP)
	MOVQ R9, end+56(FP)
	VZEROUPPER
	RET

mend:
	MOVQ R9, R11 // moves on only if the whole group can be done

mendRow:
	TZCNTL  R10, R12
	ADDQ    BX, R12     // the row
	MOVBLZX (SI)(R12*1), AX
	MOVL    fastExpansion_entries(DI)(AX*4), R13
	MOVBLZX R13, R14    // the width
	CMPL    R14, $const_tooWide
	JEQ     done
	MOVQ    R11, AX
	SHRQ    $3, AX
	MOVBEQ  (R8)(AX*1), AX
	MOVL    R11, DX
	ANDL    $7, DX
	ADDL    R14, DX
	NEGL    DX
	SHRXQ   DX, AX, AX
	BZHIL   R14, AX, AX // the offset
	ADDQ    R14, R11
	SARL    $8, R13
	ADDL    AX, R13
	MOVL    R13, fastExpansion_terms(DI)(R12*4)
	BLSRL   R10, R10
	JNE     mendRow
	MOVQ    R11, R9
	JMP     next

#define SUM(at) \
	VMOVDQU at(SI)(BX*4), Y0 \
	RUNNING_SUM(Y0, Y0)      \
	VPERMD  Y0, Y12, Y2      \
	VPADDD  Y11, Y0, Y0      \
	VPADDD  Y2, Y11, Y11     \
	VMOVDQU Y0, at(SI)(BX*4)

// func sumAVX2(terms []int32) (sum int32)
TEXT ·sumAVX2(SB), NOSPLIT, $0-28
	MOVQ           terms_base+0(FP), SI
	MOVQ           terms_len+8(FP), CX
	VPXOR          Y11, Y11, Y11 // the sum so far
	SPLAT($0x0000000700000007, X12, Y12)
	VBROADCASTI128 secondUp<>(SB), Y15
	XORL           BX, BX

loop:
	SUM(0)
	NEXT(8, loop)
	VMOVD X11, AX
	MOVL  AX, sum+24(FP)
	VZEROUPPER
	RET

#define WIDEN_FOUR(row, VALUES) \
	VPMOVZXDQ (4*row)(SI)(BX*4), Y0     \
	VPMULDQ   Y14, Y0, Y0               \
	VPADDQ    Y13, Y0, Y0               \
	VPADDQ    (8*row)(DX)(BX*8), Y0, Y0 \
	VMOVDQU   Y0, (8*row)(DI)(BX*8)     \
	VALUES(Y0, (8*row)(R9)(BX*8))

#define WIDEN(VALUES, loop) \
	PREFETCHT1 (R8)(BX*8) \
	WIDEN_FOUR(0, VALUES) \
	WIDEN_FOUR(4, VALUES) \
	NEXT(8, loop)         \
	VZEROUPPER            \
	RET

#define NO_VALUES(y, to)

// func widenAVX2(w *widening, terms []int32)
TEXT ·widenAVX2(SB), NOSPLIT, $0-32
	MOVQ         w+0(FP), R10
	MOVQ         terms_base+8(FP), SI
	MOVQ         terms_len+16(FP), CX
	MOVQ         widening_integers(R10), DI
	MOVQ         widening_reference(R10), DX
	MOVQ         widening_doubles(R10), R9
	MOVQ         widening_ahead(R10), R8
	TESTQ        R8, R8
	CMOVQEQ      DI, R8
	GRID(widening_power(R10), widening_reciprocal(R10))
	VPBROADCASTQ widening_base(R10), Y13
	VPBROADCASTQ widening_unit(R10), Y14
	XORL         BX, BX
	CMPB         widening_form(R10), $const_formMultiplied
	JEQ          multiplied
	JA           split
	CMPB         widening_form(R10), $const_formDivided
	JEQ          divided

words:
	WIDEN(NO_VALUES, words)

divided:
	WIDEN(DIVIDED, divided)

multiplied:
	WIDEN(MULTIPLIED, multiplied)

split:
	WIDEN(SPLIT, split)
