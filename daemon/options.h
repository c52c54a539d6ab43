/* The command line of coxd. */
#pragma once

#include "daemon/config/config.h"

struct daemon_options {
    bool answered;        /* it was asked for help or its version, and has nothing more to do */
    char clock[PATH_MAX]; /* empty for real time */
    int seed;
    struct config config; /* the vessel file, as the options amend it */
};

/* Refuses whatever is unfit for a real boat, such as the fast clock with real devices. */
bool options_read(struct daemon_options *options, int argc, char **argv, struct error *error);
