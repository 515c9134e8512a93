// Functions that give the same bits on every platform, which those of <cmath> do not. They use only operations whose
// results IEEE 754 fixes, as it does those of std::sqrt, std::floor and std::fmod.
#pragma once

#include <cmath>

namespace navai::portable {

// Within a few units in the last place. Beyond a million radians, the angle itself is out by less than one.
double sin(double angle);
double cos(double angle);
double tan(double angle);
double atan2(double y, double x);
double exp(double x);
double log(double x);

// Its error grows with the logarithm of the result.
double pow(double base, double exponent);

inline float sin(float angle) { return float(sin(double(angle))); }
inline float cos(float angle) { return float(cos(double(angle))); }
inline float atan2(float y, float x) { return float(atan2(double(y), double(x))); }

// Of numbers whose squares do not overflow.
inline double hypot(double x, double y) { return std::sqrt(x * x + y * y); }
inline float hypot(float x, float y) { return float(hypot(double(x), double(y))); }

}  // namespace navai::portable
