/* Decides which unknowns some stretches can show, and fits those. */
#pragma once

#include "evolution/identify/least_squares.h"

/* Begins from zeroed shifts. Afterwards `moves` marks what the stretches show, and every
 * other unknown has the prior's value. */
void search_model(struct least_squares *fit);

/* The same among the unknowns that `moves` already marks. */
void search_marked(struct least_squares *fit);
