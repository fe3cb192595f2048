package series

// SpecialFloats32 are the bits of the 32-bit floats that codecs treat apart, or change by accident.
var SpecialFloats32 = []uint64{
	0, 0x80000000, // both zeros
	0x7f800000, 0xff800000, // infinities
	0x7fc00000, 0xffc00000, 0x7fc00001, 0xffffffff, // quiet NaNs
	0x7f800001, 0xff800001, 0x7fa00000, 0x7fbfffff, // signalling NaNs, which a conversion to 64 bits makes quiet
	1, 0x80000001, 0x007fffff, 0x00800000, 0x7f7fffff, 0xff7fffff, // the smallest and the largest
	0x4b800000, 0x4b7fffff, 0x4f000000, 0xcf000000, 0x4effffff, 0x4f800000, 0x5f000000, 0xdf000000, // ends of integers
	0x3f800000, 0xbf800001,
}
