#include "daemon/config/cautions.h"

#include <sys/stat.h>

#include "common/json.h"
#include "common/units.h"

#define NANOSECONDS 1000000000U

/* Of the turning radius. With much less, simulated hulls have touched rocks. */
#define LEAST_CLEARANCE_SHARE 0.8

static bool watchdog_unread(const struct drive_config *drive)
{
    bool any = false;
    for (size_t index = 0; index < drive->count; index++) {
        const struct drive_device_config *device = &drive->devices[index];
        any |= drive_device_needs_watchdog(device) && !device->gauges[DRIVE_WATCHDOG].used;
    }
    return any;
}

static bool voltage_read(const struct drive_config *drive)
{
    bool any = false;
    for (size_t index = 0; index < drive->count; index++) {
        const struct drive_device_config *device = &drive->devices[index];
        any |= drive_device_propels(device) && device->gauges[DRIVE_VOLTAGE].used;
    }
    return any;
}

json_t *cautions_to_json(const struct circumstances *circumstances)
{
    const struct config *config = circumstances->config;
    const struct params *params = circumstances->params;
    const struct {
        bool applies;
        const char *name;
        const char *problem;
        const char *remedy;
    } cautions[] = {
        {circumstances->files_changed, "restart",
         "the vessel file, chart or policy has changed since coxd read it",
         "restart coxd, with the boat made fast"},
        {circumstances->disk_low, "disk", "the trial log's disk is nearly full",
         "make room, or set log.keep_mb"},
        {!config->chart[0], "chart", "there is no chart, so all water counts as open",
         "name one in the vessel file, or fence the mission"},
        {circumstances->policy_problem != NULL, "policy",
         "the policy cannot be used, so rollout takes over", circumstances->policy_problem},
        {params->safety_clearance_m < LEAST_CLEARANCE_SHARE * params->vessel_turning_radius_m,
         "clearance", "the boat turns too widely for its clearance from land",
         "raise safety.clearance_m to about vessel.turning_radius_m"},
        {!params->failsafe_radar_required, "radar",
         "the boat may sail without radar, and then sees only vessels with AIS", "keep a lookout"},
        {watchdog_unread(&config->drive), "watchdog", "the drive's own time-out cannot be read",
         "prove it by pulling the cable"},
        {voltage_read(&config->drive) && params->failsafe_battery_low_v == 0, "battery",
         "a low battery will not bring the boat home", "set failsafe.battery_low_v"},
        {params->vessel_model_error_m == 0, "model", "the vessel model has not been measured",
         "run `cox commission` in open water"},
    };
    json_t *list = json_array();
    for (size_t index = 0; index < COUNT_OF(cautions); index++) {
        if (cautions[index].applies) {
            json_array_append_new(list, json_pack("{s:s, s:s, s:o}", "name", cautions[index].name,
                                                  "problem", cautions[index].problem, "remedy",
                                                  json_plain(cautions[index].remedy)));
        }
    }
    return list;
}

uint64_t cautions_stamp_files(const struct config *config)
{
    const char *const paths[] = {config->path, config->chart, config->policy};
    uint64_t stamp = 0;
    for (size_t index = 0; index < COUNT_OF(paths); index++) {
        struct stat status;
        if (stat(paths[index], &status) == 0) {
            stamp +=
                (uint64_t)status.st_mtim.tv_sec * NANOSECONDS + (uint64_t)status.st_mtim.tv_nsec;
        }
    }
    return stamp;
}
