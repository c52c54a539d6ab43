#include "console/access/rates.h"

#include <string.h>

#include "common/text.h"
#include "common/units.h"

/* A newcomer takes the place of whoever has asked least of late. */
static struct allowance *find_allowance(struct rates *rates, const char *party)
{
    struct allowance *idlest = rates->allowances;
    for (struct allowance *item = idlest; item < rates->allowances + RATES_PARTIES; item++) {
        if (strcmp(item->party, party) == 0) {
            return item;
        }
        idlest = item->rested_s < idlest->rested_s ? item : idlest;
    }
    text_format(idlest->party, sizeof idlest->party, "%s", party);
    idlest->rested_s = 0;
    return idlest;
}

bool rates_admit(struct rates *rates, const char *party, double now_s)
{
    pthread_mutex_lock(&rates->lock);
    struct allowance *allowance = find_allowance(rates, party);
    const double rested_s = greater(allowance->rested_s, now_s) + 1.0 / RATES_PER_S;
    const bool admitted = rested_s - now_s <= (double)RATES_BURST / RATES_PER_S;
    if (admitted) {
        allowance->rested_s = rested_s;
    }
    pthread_mutex_unlock(&rates->lock);
    return admitted;
}
