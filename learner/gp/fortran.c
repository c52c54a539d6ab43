/* All that our few routines of LAPACK ask of Fortran's runtime. Loading that library for them would
 * be a sixth of the time that `cox` takes to start. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* LAPACK lets a program replace this, its report of a wrong argument, which is our own bug. */
void xerbla_(const char *routine, const int *argument, size_t length);

/* Fortran's operator //, whose result is cut or padded to its size. */
void fortran_join(size_t size, char *joined, size_t first_size, const char *first,
                  size_t second_size, const char *second) __asm__("_gfortran_concat_string");

void xerbla_(const char *routine, const int *argument, size_t length)
{
    fprintf(stderr, "argument %d of LAPACK's %.*s is wrong\n", *argument, (int)length, routine);
    abort();
}

void fortran_join(size_t size, char *joined, size_t first_size, const char *first,
                  size_t second_size, const char *second)
{
    const size_t taken = MIN(first_size, size);
    memset(joined, ' ', size);
    memcpy(joined, first, taken);
    memcpy(joined + taken, second, MIN(second_size, size - taken));
}
