/* In a library that Zig links, the builtin finds no feature at all, so this asks the processor. */
#include <cpuid.h>

static inline int cpu_supports(const char *feature) {
    unsigned a, b, c, d, basic = 0, extended = 0, saved_registers = 0;
    __get_cpuid(1, &a, &b, &basic, &d);
    __get_cpuid_count(7, 0, &a, &extended, &c, &d);
    if (basic & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(saved_registers), "=d"(d) : "c"(0));
    if (!__builtin_strcmp(feature, "popcnt")) return !!(basic & bit_POPCNT);
    if (!__builtin_strcmp(feature, "bmi")) return !!(extended & bit_BMI);
    if (!__builtin_strcmp(feature, "bmi2")) return !!(extended & bit_BMI2);
    return !__builtin_strcmp(feature, "avx2") && extended & bit_AVX2 && (saved_registers & 6) == 6;
}
#define __builtin_cpu_supports cpu_supports
