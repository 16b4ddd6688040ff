/* Trigonometry and exponentials from + - * / and sqrt alone. The C library's differ in their last bit
 * between platforms, and cloth turns that into centimetres within a second. */
#ifndef CS_BASE_ELEMENTARY_H
#define CS_BASE_ELEMENTARY_H

/* Exact at multiples of 90 degrees. */
double cs_sin_degrees(double degrees);
double cs_cos_degrees(double degrees);

/* From -180 to 180; 0 for (0, 0). */
double cs_atan2_degrees(double y, double x);

double cs_exp(double x);

/* For base >= 0 and exponent > 0. */
double cs_pow(double base, double exponent);

#endif
