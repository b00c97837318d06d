// Stands in for <math.h> in the files of Luau that compute with scripts' numbers.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <math.h>

// The functions that IEEE 754 doesn't define exactly, and three on whose edge cases C libraries differ. See `math.rs`.
#define SNOUT_UNARY_FUNCTIONS(each) \
    each(sin) each(cos) each(tan) each(asin) each(acos) each(atan) each(sinh) each(cosh) each(tanh) each(exp) each(log) \
        each(log2) each(log10) each(round)

extern "C"
{
#define SNOUT_DECLARE(name) double snout_##name(double);
    SNOUT_UNARY_FUNCTIONS(SNOUT_DECLARE)
#undef SNOUT_DECLARE
    double snout_atan2(double, double);
    double snout_pow(double, double);
    double snout_modf(double, double*);
    double snout_frexp(double, int*);
}

#define sin(x) snout_sin(x)
#define cos(x) snout_cos(x)
#define tan(x) snout_tan(x)
#define asin(x) snout_asin(x)
#define acos(x) snout_acos(x)
#define atan(x) snout_atan(x)
#define sinh(x) snout_sinh(x)
#define cosh(x) snout_cosh(x)
#define tanh(x) snout_tanh(x)
#define exp(x) snout_exp(x)
#define log(...) snout_log(__VA_ARGS__)
#define log2(x) snout_log2(x)
#define log10(x) snout_log10(x)
#define round(x) snout_round(x)
#define modf(x, whole) snout_modf(x, whole)
#define frexp(x, exponent) snout_frexp(x, exponent)
#define atan2(y, x) snout_atan2(y, x)
#define pow(x, y) snout_pow(x, y)

namespace snout
{

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Processors differ in the sign and payload of the NaNs that they make.
inline double canonical(double number)
{
    return number == number ? number : kNan;
}

// C++ leaves a cast that overflows undefined. These give what x86-64 does: the least integer.
inline int toInt(double number)
{
    return std::fabs(number) < 0x1p31 ? int(number) : INT32_MIN;
}

inline long long toInt64(double number)
{
    return std::fabs(number) < 0x1p63 ? static_cast<long long>(number) : INT64_MIN;
}

inline unsigned long long toUint64(double number)
{
    return number >= 0 && number < 0x1p64 ? static_cast<unsigned long long>(number) : toInt64(number);
}

} // namespace snout
