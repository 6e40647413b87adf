// `min` and `max` that compare the bits, which on llvmpipe skips the handling of NaN. If both values are negative, they
// return the wrong one of them.
#define min_by_bits(a, b) intBitsToFloat(min(floatBitsToInt(a), floatBitsToInt(b)))
#define max_by_bits(a, b) intBitsToFloat(max(floatBitsToInt(a), floatBitsToInt(b)))
