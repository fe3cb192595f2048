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
	SPLAT($1, X9, Y9)                                       \
	VPADDQ       Y7, Y9, Y9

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

// The whole part takes no division. Y9, the float after the reciprocal, gives a product that is
// never short of the quotient, and over by at most 2^-51 of it: less than half a step of a mantissa.
#define SPLIT(y, to) \
	TO_FLOATS(y)        \
	VMULPD   Y9, y, Y2  \
	VROUNDPD $3, Y2, Y2 \
	VMULPD   Y6, Y2, Y3 \
	VSUBPD   Y3, y, y   \
	VDIVPD   Y6, y, y   \
	VADDPD   Y2, y, y   \
	VMOVUPD  y, to
