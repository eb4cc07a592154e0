/* Sets of small numbers as arrays of words. */
#pragma once

#include <glib.h>

typedef guint64 WeftWord;

static inline guint weft_words(guint bits) {
  return (bits + 63) / 64;
}

static inline WeftWord weft_bit(guint bit) {
  return (WeftWord)1 << (bit % 64);
}

static inline gboolean weft_has(const WeftWord *set, guint bit) {
  return (set[bit / 64] >> (bit % 64)) & 1;
}

/* The bits of a word that stand for numbers below `limit`. */
static inline WeftWord weft_below(guint word, guint limit) {
  return word < limit / 64 ? ~(WeftWord)0 : word == limit / 64 ? weft_bit(limit) - 1 : 0;
}

/* Takes the lowest number out of `bits`, which is not empty and is word `word` of its set. */
static inline guint weft_take(WeftWord *bits, guint word) {
  guint number = word * 64 + __builtin_ctzll(*bits);
  *bits &= *bits - 1;
  return number;
}
