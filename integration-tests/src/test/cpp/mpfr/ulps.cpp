// Usage: ulps FUNCTION float|double FILE
// The file holds triples of doubles: two arguments, and what was made of them. Prints the greatest distance from MPFR's
// value in ulp of the type, and the number of its triple.
#include <mpfr.h>

#include <cmath>
#include <cstdio>
#include <limits>
#include <map>
#include <string>

using Function = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

template <int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)>
int ofFirst(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr, mpfr_rnd_t rounding) {
    return unary(result, x, rounding);
}

// Overwrites the exact value. An infinity counts as the number after the greatest, and so does any value beyond that.
template <typename Real>
double ulps(mpfr_ptr exact, double result) {
    using Limits = std::numeric_limits<Real>;
    if (mpfr_nan_p(exact) || std::isnan(result)) return mpfr_nan_p(exact) && std::isnan(result) ? 0 : INFINITY;
    if (!mpfr_signbit(exact) != !std::signbit(result)) return INFINITY;
    if (!mpfr_regular_p(exact)) return mpfr_cmp_d(exact, result) == 0 ? 0 : INFINITY;
    mpfr_abs(exact, exact, MPFR_RNDN);
    if (mpfr_get_exp(exact) > Limits::max_exponent) {
        return std::ldexp(Limits::max() - std::fmin(std::fabs(result), Limits::max()), Limits::digits - Limits::max_exponent)
               + !std::isinf(result);
    }
    long ulp = std::max<long>(mpfr_get_exp(exact), Limits::min_exponent) - Limits::digits;
    mpfr_sub_d(exact, exact, std::fmin(std::fabs(result), Limits::max()), MPFR_RNDN);
    mpfr_div_2si(exact, exact, ulp, MPFR_RNDN);
    return std::fabs(mpfr_get_d(exact, MPFR_RNDN) - std::isinf(result));
}

int main(int, char **arguments) {
    const std::map<std::string, Function> functions = {
        {"exp", ofFirst<mpfr_exp>},   {"expm1", ofFirst<mpfr_expm1>}, {"log", ofFirst<mpfr_log>}, {"log1p", ofFirst<mpfr_log1p>},
        {"sin", ofFirst<mpfr_sin>},   {"cos", ofFirst<mpfr_cos>},     {"erf", ofFirst<mpfr_erf>}, {"tanh", ofFirst<mpfr_tanh>},
        {"pow", mpfr_pow},            {"atan2", mpfr_atan2}};
    Function function = functions.at(arguments[1]);
    auto distance = std::string(arguments[2]) == "float" ? ulps<float> : ulps<double>;
    FILE *file = std::fopen(arguments[3], "rb");
    if (!file) return std::perror(arguments[3]), 1;
    mpfr_t x, y, exact;
    mpfr_inits2(63, x, y, exact, nullptr);
    double triple[3], worst = -1;
    long where = -1;
    for (long number = 0; std::fread(triple, sizeof triple, 1, file); number++) {
        mpfr_set_d(x, triple[0], MPFR_RNDN);
        mpfr_set_d(y, triple[1], MPFR_RNDN);
        function(exact, x, y, MPFR_RNDN);
        double error = distance(exact, triple[2]);
        if (error > worst) worst = error, where = number;
    }
    std::printf("%.3f %ld\n", std::fmin(worst, 1e9), where);
}
