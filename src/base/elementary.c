#include "base/elementary.h"

#include "base/vector.h"

static const double LN_2 = 0.69314718055994530942;

/* 1 - x^2 / (n (n + 1)) (1 - x^2 / ((n + 2) (n + 3)) (...)): cos x for n = 1, and sin x / x for n = 2.
 * Ten terms reach rounding for |x| <= pi / 4. */
static double taylor_series(double x, int n) {
    double sum = 1;
    for (int k = n + 18; k >= n; k -= 2) {
        sum = 1 - sum * x * x / (k * (k + 1));
    }
    return sum;
}

/* sin(degrees + 90 quarters). fmod() and floor() are exact, so the reduction loses nothing. */
static double shifted_sine(double degrees, int quarters) {
    const double within_turn = fmod(degrees, 360);
    const double nearest = cs_clamp(floor(within_turn / 90 + 0.5), -4, 4);
    const double x = (within_turn - 90 * nearest) * (CS_PI / 180);
    const int quadrant = ((int)nearest + quarters + 4) % 4;
    const double value = quadrant % 2 ? taylor_series(x, 1) : x * taylor_series(x, 2);
    return quadrant < 2 ? value : 0 - value;
}

double cs_sin_degrees(double degrees) {
    return shifted_sine(degrees, 0);
}

double cs_cos_degrees(double degrees) {
    return shifted_sine(degrees, 1);
}

/* t (1 + s / 3 + s^2 / 5 + ...): atan t for s = -t^2, and atanh t for s = t^2. For |t| <= 1/3. */
static double odd_series(double t, double s) {
    double sum = 0;
    for (int k = 35; k >= 1; k -= 2) {
        sum = sum * s + 1.0 / k;
    }
    return t * sum;
}

double cs_atan2_degrees(double y, double x) {
    const double larger = cs_max(fabs(x), fabs(y));
    if (larger == 0) {
        return 0;
    }
    double t = cs_min(fabs(x), fabs(y)) / larger;
    for (int halving = 0; halving < 2; halving++) {
        t /= 1 + sqrt(1 + t * t); /* tan(a / 2) */
    }
    const double octant = 4 * odd_series(t, -t * t) * (180 / CS_PI);
    const double quadrant = fabs(y) > fabs(x) ? 90 - octant : octant;
    const double half = x < 0 ? 180 - quadrant : quadrant;
    return y < 0 ? -half : half;
}

double cs_exp(double x) {
    const double bounded = cs_clamp(x, -750, 710);
    const double twos = floor(bounded / LN_2 + 0.5);
    const double rest = bounded - twos * LN_2;
    double sum = 1;
    for (int k = 16; k >= 1; k--) {
        sum = 1 + sum * rest / k;
    }
    return ldexp(sum, (int)twos);
}

/* ln m = 2 atanh((m - 1) / (m + 1)) */
static double logarithm(double x) {
    int twos;
    const double mantissa = 2 * frexp(x, &twos);
    const double t = (mantissa - 1) / (mantissa + 1);
    return 2 * odd_series(t, t * t) + (twos - 1) * LN_2;
}

double cs_pow(double base, double exponent) {
    return base > 0 ? cs_exp(exponent * logarithm(base)) : 0;
}
