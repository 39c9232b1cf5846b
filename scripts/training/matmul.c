// A 16-bit integer matrix product for AVX2, which does twice the multiplications per
// instruction that 32-bit floats do. Rows are scaled to a length just under 2^15, so by
// Cauchy-Schwarz no sum can overflow 32 bits.
#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define ROWS 6
#define BLOCK 96

static float quantize(const float *row, int16_t *out, long width) {
    float squares = 1e-30f;
    for (long k = 0; k < width; k++) squares += row[k] * row[k];
    float scale = sqrtf(squares) / 32000, inverse = 1 / scale;
    for (long k = 0; k < width; k++) out[k] = (int16_t)(int)rintf(row[k] * inverse);
    return scale;
}

// `weights` is laid out as [columns / 16][width / 2][16][2].
void matmul(const float *input, const int16_t *weights, const float *weight_scales, float *output,
            long rows, long columns, long width) {
    int16_t *block = calloc(BLOCK * width, sizeof *block);
    float scales[BLOCK];
    for (long first = 0; first < rows; first += BLOCK) {
        long count = rows - first < BLOCK ? rows - first : BLOCK;
        for (long m = 0; m < count; m++)
            scales[m] = quantize(input + (first + m) * width, block + m * width, width);
        for (long n = 0; n < columns; n += 16)
            for (long m = 0; m < count; m += ROWS) {
                const __m256i *panel = (const __m256i *)(weights + n * width);
                const int16_t *pairs = block + m * width;
                __m256i sums[ROWS][2] = {0};
                for (long k = 0; k < width; k += 2, panel += 2) {
                    __m256i left = _mm256_loadu_si256(panel), right = _mm256_loadu_si256(panel + 1);
#pragma GCC unroll 6
                    for (int r = 0; r < ROWS; r++) {
                        __m256i pair = _mm256_set1_epi32(*(const int32_t *)(pairs + r * width + k));
                        // Written out, because the compiler would spill the sums to memory.
                        __m256i product;
                        __asm__("vpmaddwd %4,%3,%2\n vpaddd %2,%0,%0\n"
                                "vpmaddwd %5,%3,%3\n vpaddd %3,%1,%1"
                                : "+x"(sums[r][0]), "+x"(sums[r][1]), "=&x"(product), "+x"(pair)
                                : "x"(left), "x"(right));
                    }
                }
#pragma GCC unroll 6
                for (int r = 0; r < ROWS; r++)
#pragma GCC unroll 2
                    for (int half = 0; half < 2; half++)
                        if (m + r < count)
                            _mm256_storeu_ps(output + (first + m + r) * columns + n + 8 * half,
                                             _mm256_cvtepi32_ps(sums[r][half]) * scales[m + r] *
                                                 _mm256_loadu_ps(weight_scales + n + 8 * half));
            }
    }
    free(block);
}
