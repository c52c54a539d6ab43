/* The vessel file: the parameters, and where the boat's files are. `coxd` and `cox` read it alike.
 */
#pragma once

#include "common/params.h"
#include "drivers/drive/config.h"
#include "drivers/instruments/config.h"

#define CONFIG_SYSTEM_PATH "/etc/coxswain/vessel.yaml"
#define CONFIG_DEFAULT_LOG "/var/lib/coxswain/trials.db"
#define CONFIG_SYSTEM_STATE "/var/lib/coxswain/state.json"
#define CONFIG_DEFAULT_SOCKET "/run/coxswain/control.sock"

#define CONFIG_SHIPPED_POLICY "policies/ddpg.policy"

/* Each is HOST:PORT, or empty. */
struct console_config {
    char listen[ENDPOINT_ADDRESS_SIZE];
    char nmea_tcp[ENDPOINT_ADDRESS_SIZE];
    char nmea_udp[ENDPOINT_ADDRESS_SIZE];
};

struct config {
    char path[PATH_MAX];
    struct params params;
    char chart[PATH_MAX];  /* empty for open water */
    char policy[PATH_MAX]; /* the shipped one unless the file names another */
    char log_path[PATH_MAX];
    double log_keep_mb;        /* 0 to keep everything */
    char state_path[PATH_MAX]; /* empty unless the file names one */
    bool restart_keep_station;
    char control_socket[PATH_MAX];
    struct console_config console;
    struct instruments_config instruments;
    struct drive_config drive;
};

/* With a NULL path it reads the system's file if there is one, and otherwise the shipped vessel. */
bool config_read(struct config *config, const char *path, struct error *error);

/* Applies NAME=VALUE assignments, and checks the parameters against each other. */
bool config_amend(struct config *config, const char *const *assignments, size_t assignment_count,
                  struct error *error);

/* Both of those. */
bool config_load(struct config *config, const char *path, const char *const *assignments,
                 size_t assignment_count, struct error *error);

/* params_check, and the guard is on. */
bool config_fit_for_sea(const struct params *params, struct error *error);
