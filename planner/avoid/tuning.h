#include <stdlib.h>
#define K(name, value) (__extension__({ static double k_; static int s_; if (!s_) { const char *e_ = getenv("K_" #name); k_ = e_ ? atof(e_) : (value); s_ = 1; } k_; }))
