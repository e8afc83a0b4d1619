// The mathematical functions that both vendors have, as lists of F(name).
#pragma once

#define HEDDLE_UNARY_FUNCTIONS(F)                                                                             \
  F(sqrt) F(cbrt) F(exp) F(exp2) F(expm1) F(log) F(log2) F(log10) F(log1p) F(sin) F(cos) F(tan) F(asin) F(acos) \
  F(atan) F(sinh) F(cosh) F(tanh) F(fabs) F(floor) F(ceil) F(trunc) F(rint) F(nearbyint) F(round)
#define HEDDLE_BINARY_FUNCTIONS(F) \
  F(pow) F(atan2) F(hypot) F(fmod) F(remainder) F(copysign) F(fmin) F(fmax) F(nextafter)

static inline unsigned long long heddle_reverse(unsigned long long bits) {
  unsigned long long reversed = 0;
  for (int i = 0; i < 64; i++) reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}
