#include "pilot/guard/guard.h"

struct verdict guard_review(struct guard *guard, const struct situation *situation,
                            const struct trajectory *proposal)
{
    (void)guard;
    (void)situation;
    return (struct verdict){.trajectory = proposal};
}
