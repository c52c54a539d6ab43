/* The binary payloads of the sentences that begin with '!', at six bits a character. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SYMBOL_BITS 6

/* The characters run from '0' to 'W', and then from '`' to 'w'. False if there is any other. */
static inline bool armour_strip(const char *payload, size_t length, uint8_t *symbols)
{
    bool valid = true;
    for (size_t index = 0; index < length; index++) {
        const unsigned low = (unsigned)payload[index] - '0';
        const unsigned high = (unsigned)payload[index] - '`';
        valid &= (low < 40) | (high < 24);
        symbols[index] = (uint8_t)(low < 40 ? low : high + 40);
    }
    return valid;
}

/* Up to 32 bits, counted from the first symbol's highest. */
static inline uint32_t armour_bits(const uint8_t *symbols, unsigned start, unsigned width)
{
    const unsigned end = start + width;
    uint64_t bits = 0;
    unsigned symbol = start / SYMBOL_BITS;
    for (; symbol * SYMBOL_BITS < end; symbol++) {
        bits = bits << SYMBOL_BITS | symbols[symbol];
    }
    return (uint32_t)(bits >> (symbol * SYMBOL_BITS - end) & ((1ULL << width) - 1));
}
