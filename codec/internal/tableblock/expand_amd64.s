//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "fast_amd64.h"

// For VPERMD: the halves of a vector take turns.
DATA byTurns<>+0(SB)/8, $0x0703060205010400
GLOBL byTurns<>(SB), RODATA|NOPTR, $8

// For VPERMD, once each is widened to 64 bits.
DATA counting<>+0(SB)/8, $0x0706050403020100
GLOBL counting<>(SB), RODATA|NOPTR, $8

// For VPSHUFB: each number's low byte fills the number.
DATA lowBytes<>+0(SB)/8, $0x0404040400000000
DATA lowBytes<>+8(SB)/8, $0x0c0c0c0c08080808
GLOBL lowBytes<>(SB), RODATA|NOPTR, $16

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

// ENTRIES stores the entries of eight rows in place of their terms, and sets y, whose lower half is x, to their widths.
#define ENTRIES(row, x, y) \
	LOOK_UP(row, x)                                   \
	LOOK_UP(row+4, X4)                                \
	VINSERTI128 $1, X4, y, y                          \
	VMOVDQU     y, (termStrip_terms+4*row)(R11)(BX*4) \
	VPAND       Y13, y, y

// func termsAVX2(f *fastExpansion, rowBins []byte, offsets *byte, pos uint64) (done int, end uint64)
TEXT ·termsAVX2(SB), NOSPLIT, $0-64
	MOVQ f+0(FP), DI
	MOVQ rowBins_base+8(FP), SI
	MOVQ rowBins_len+16(FP), CX
	MOVQ offsets+32(FP), R8
	MOVQ pos+40(FP), R9
	MOVQ fastExpansion_strip(DI), R11

	VPMOVZXBD byTurns<>(SB), Y15
	SPLAT($0x000000ff000000ff, X13, Y13)
	XORL      BX, BX

	// Two loops, since the processor overlaps short chains of steps better than long ones.
lookUp:
	ENTRIES(0, X0, Y0)
	ENTRIES(8, X1, Y1)
	ENTRIES(16, X2, Y2)
	ENTRIES(24, X3, Y3)
	VPACKUSDW Y1, Y0, Y0
	VPACKUSDW Y3, Y2, Y2
	VPACKUSWB Y2, Y0, Y0
	VPERMD    Y0, Y15, Y0 // the 32 widths
	VPSLLQ    $8, Y0, Y1
	VPADDUSB  Y1, Y0, Y0
	VPSLLQ    $16, Y0, Y1
	VPADDUSB  Y1, Y0, Y0
	VPSLLQ    $32, Y0, Y1
	VPADDUSB  Y1, Y0, Y0  // their running sums in each group, which stop at tooWide
	VMOVDQU   Y0, termStrip_ends(R11)(BX*1)
	NEXT(32, lookUp)

	VBROADCASTI128 lowBytes<>(SB), Y14
	SPLAT($0x0000000700000007, X12, Y12)
	SPLAT($0x0000002000000020, X11, Y11)
	SPLAT($0x0001020300010203, X10, Y10)
	MOVL           $3, R10
	XORL           BX, BX

loop:
	MOVBLZX        (termStrip_ends+7)(R11)(BX*1), AX
	CMPL           AX, $const_windowBits
	JA             done
	SHRXQ          R10, R9, DX
	VBROADCASTI128 (R8)(DX*1), Y5 // the window
	BZHIL          R10, R9, DX
	VMOVD          DX, X9
	VPBROADCASTD   X9, Y9         // pos mod 8
	ADDQ           AX, R9
	VMOVDQU        termStrip_terms(R11)(BX*4), Y0
	VPAND          Y13, Y0, Y1    // the widths
	VPMOVZXBD      termStrip_ends(R11)(BX*1), Y2
	VPSUBD         Y1, Y2, Y2
	VPADDD         Y9, Y2, Y2     // the bit in the window at which each offset starts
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
	VMOVDQU        Y0, termStrip_terms(R11)(BX*4)
	NEXT(8, loop)

done:
	MOVQ BX, done+48(FP)
	MOVQ R9, end+56(FP)
	VZEROUPPER
	RET

// The first loop gives every row its constant, and lists the groups in which some rows have none.
// The second mends those rows. Neither has a branch that depends on where they are.
//
// func sparseTermsAVX2(f *fastExpansion, rowBins []byte, offsets *byte, pos uint64) (done int, end uint64)
TEXT ·sparseTermsAVX2(SB), NOSPLIT, $0-64
	MOVQ           f+0(FP), DI
	MOVQ           rowBins_base+8(FP), SI
	MOVQ           rowBins_len+16(FP), CX
	MOVQ           offsets+32(FP), R8
	MOVQ           pos+40(FP), R9
	MOVQ           fastExpansion_strip(DI), R15
	VBROADCASTI128 fastExpansion_constants(DI), Y4
	VBROADCASTI128 (fastExpansion_constants+16)(DI), Y6
	SPLAT($0x8080808080808080, X5, Y5) // hasOffset
	LEAQ           termStrip_toMend(R15), R11
	XORL           BX, BX

loop:
	VMOVDQU      (SI)(BX*1), Y2
	VPSHUFB      Y2, Y4, Y0
	VPSHUFB      Y2, Y6, Y1
	VPSLLW       $3, Y2, Y2 // the top bit says which half of the constants has the bin
	VPBLENDVB    Y2, Y1, Y0, Y0
	VPCMPEQB     Y5, Y0, Y1
	VPMOVMSKB    Y1, R10 // the rows that have an offset
	VEXTRACTI128 $1, Y0, X2
	VPSRLDQ      $8, X0, X1
	VPSRLDQ      $8, X2, X3
	VPMOVSXBD    X0, Y0
	VPMOVSXBD    X1, Y1
	VPMOVSXBD    X2, Y2
	VPMOVSXBD    X3, Y3
	VMOVDQU      Y0, (termStrip_terms+0)(R15)(BX*4)
	VMOVDQU      Y1, (termStrip_terms+32)(R15)(BX*4)
	VMOVDQU      Y2, (termStrip_terms+64)(R15)(BX*4)
	VMOVDQU      Y3, (termStrip_terms+96)(R15)(BX*4)
	MOVL         R10, rowSet_members(R11)
	MOVL         BX, rowSet_first(R11)
	LEAQ         rowSet__size(R11), AX
	TESTL        R10, R10
	CMOVQNE      AX, R11
	NEXT(32, loop)
	VZEROUPPER

	LEAQ termStrip_toMend(R15), BX
	MOVL rowSet_members(BX), R10
	CMPQ BX, R11
	JEQ  done

mend:
	TZCNTL  R10, R12
	ADDL    rowSet_first(BX), R12 // the row
	MOVBLZX (SI)(R12*1), AX
	MOVL    fastExpansion_entries(DI)(AX*4), R13
	MOVBLZX R13, R14              // the width
	CMPL    R14, $const_tooWide
	JEQ     giveUp
	MOVQ    R9, AX
	SHRQ    $3, AX
	MOVBEQ  (R8)(AX*1), AX
	MOVL    R9, DX
	ANDL    $7, DX
	ADDL    R14, DX
	NEGL    DX
	SHRXQ   DX, AX, AX
	BZHIL   R14, AX, AX           // the offset
	ADDQ    R14, R9
	SARL    $8, R13
	ADDL    AX, R13
	MOVL    R13, termStrip_terms(R15)(R12*4)
	LEAQ    rowSet__size(BX), AX
	BLSRL   R10, R10
	CMOVLEQ rowSet_members(AX), R10
	CMOVQEQ AX, BX
	CMPQ    BX, R11
	JNE     mend

done:
	MOVQ CX, done+48(FP)
	MOVQ R9, end+56(FP)
	RET

giveUp:
	MOVQ $0, done+48(FP)
	RET

// FLAT and STEPPED set Y0 and Y13 to the numbers of eight rows.
#define FLAT \
	VPMOVZXDQ (SI)(BX*4), Y0   \
	VPMOVZXDQ 16(SI)(BX*4), Y1 \
	VPMULDQ   Y14, Y0, Y0      \
	VPMULDQ   Y14, Y1, Y1      \
	VPADDQ    Y12, Y0, Y0      \
	VPADDQ    Y12, Y1, Y13

// Y13 has the four numbers before. Each is four terms short of the number four rows on.
#define STEPPED \
	VMOVDQU (SI)(BX*4), Y1        \
	VPADDD  -4(SI)(BX*4), Y1, Y1  \
	VPADDD  -8(SI)(BX*4), Y1, Y1  \
	VPADDD  -12(SI)(BX*4), Y1, Y1 \
	VPERMD  Y1, Y10, Y0           \
	VPERMD  Y1, Y11, Y1           \
	VPMULDQ Y14, Y0, Y0           \
	VPMULDQ Y14, Y1, Y1           \
	VPADDQ  Y13, Y0, Y0           \
	VPADDQ  Y0, Y1, Y13

#define STORE_FOUR(row, numbers, y, VALUES) \
	VPADDQ  (8*row)(DX)(BX*8), numbers, y \
	VMOVDQU y, (8*row)(DI)(BX*8)          \
	VALUES(y, (8*row)(R9)(BX*8))

#define WIDEN_LOOP(NUMBERS, VALUES, loop) \
loop:                              \
	PREFETCHT0 (R8)(BX*8)          \
	NUMBERS                        \
	STORE_FOUR(0, Y0, Y0, VALUES)  \
	STORE_FOUR(4, Y13, Y1, VALUES) \
	NEXT(8, loop)                  \
	JMP        done

#define WIDEN(VALUES, flat, stepped) \
	CMPB widening_stepped(R10), $0 \
	JNE  stepped                   \
	WIDEN_LOOP(FLAT, VALUES, flat) \
	WIDEN_LOOP(STEPPED, VALUES, stepped)

#define NO_VALUES(y, to)

// func widenAVX2(w *widening, terms []int32) (last uint64)
TEXT ·widenAVX2(SB), NOSPLIT, $0-40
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
	VPMOVZXBQ    counting<>+0(SB), Y10
	VPMOVZXBQ    counting<>+4(SB), Y11
	VPBROADCASTQ widening_base(R10), Y12
	VMOVDQA      Y12, Y13
	VPBROADCASTQ widening_unit(R10), Y14
	XORL         BX, BX
	CMPB         widening_form(R10), $const_formMultiplied
	JEQ          multiplied
	JA           split
	CMPB         widening_form(R10), $const_formDivided
	JEQ          divided
	WIDEN(NO_VALUES, flatWords, steppedWords)

divided:
	WIDEN(DIVIDED, flatDivided, steppedDivided)

multiplied:
	WIDEN(MULTIPLIED, flatMultiplied, steppedMultiplied)

split:
	WIDEN(SPLIT, flatSplit, steppedSplit)

done:
	VPERMQ $3, Y13, Y13
	VMOVQ  X13, last+32(FP)
	VZEROUPPER
	RET
