// SPLAT sets every word of y, whose lower half is x, to a constant. It uses AX.
#define SPLAT(constant, x, y) \
	MOVQ         constant, AX \
	VMOVQ        AX, x        \
	VPBROADCASTQ x, y

// NEXT goes back to loop with the next rows, until the row in BX reaches the count in CX.
#define NEXT(rows, loop) \
	ADDQ $rows, BX \
	CMPQ BX, CX    \
	JB   loop

// The bits of the float 2^52. With a number below 2^52 in its low bits, it is 2^52 plus that number.
#define TWO_TO_52 0x4330000000000000

// GRID sets Y4 to Y9 for the macros below, which store the values of the four
// mantissas in y. Those overwrite y, Y2 and Y3.
#define GRID(power, reciprocal) \
	SPLAT($((1<<const_mantissaBits)-1), X4, Y4)             \
	SPLAT($(TWO_TO_52+(1<<(const_mantissaBits-1))), X5, Y5) \
	VBROADCASTSD power, Y6                                  \
	VBROADCASTSD reciprocal, Y7                             \
	SPLAT($0x8000000000000000, X8, Y8)                      \
	SPLAT($0x3fe0000000000000, X9, Y9)

// Flipping a mantissa's sign bit adds 2^50, which goes away together with the 2^52 that makes it a float.
#define TO_FLOATS(y) \
	VPAND  Y4, y, y \
	VPXOR  Y5, y, y \
	VSUBPD Y5, y, y

#define DIVIDED(y, to) \
	TO_FLOATS(y)     \
	VDIVPD  Y6, y, y \
	VMOVUPD y, to

#define MULTIPLIED(y, to) \
	TO_FLOATS(y)     \
	VMULPD  Y7, y, y \
	VMOVUPD y, to

// The whole part takes no division. With 0.5 (Y9) of its own sign (Y8) added, a
// mantissa is further from a multiple of the power than the product's error can bring it.
#define SPLIT(y, to) \
	TO_FLOATS(y)        \
	VANDPD   Y8, y, Y2  \
	VORPD    Y9, Y2, Y2 \
	VADDPD   y, Y2, Y2  \
	VMULPD   Y7, Y2, Y2 \
	VROUNDPD $3, Y2, Y2 \
	VMULPD   Y6, Y2, Y3 \
	VSUBPD   Y3, y, y   \
	VDIVPD   Y6, y, y   \
	VADDPD   Y2, y, y   \
	VMOVUPD  y, to
