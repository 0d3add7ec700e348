// GCC 12 guards a call of pow whose result is unused, so that it runs only when it may set errno. It expects a base
// that was converted from an integer to have had 8, 16 or 32 bits, and stops with an internal error on this one.
// { dg-options "-O2" }
double pow(double, double);

struct sample {
  unsigned long long level : 20;
};

void check_range(struct sample *s, double gain) {
  pow(s->level, gain);
}
