#include "pilot/modes/checks.h"

#include <assert.h>

/* A berth may lie a little inside a coarse shoreline; the route leads out from there. */
#define OFF_CHART_M 100.0
#define MAGNETIC_FRESH_S 5.0
#define AUTONOMY (CHECK_TO_SET_OUT | CHECK_TO_SHELTER)

static bool has_only_magnetic_heading(const struct evidence *evidence)
{
    return fault_no_heading(evidence) &&
           evidence->situation->time_s - evidence->estimator->heading.magnetic_s < MAGNETIC_FRESH_S;
}

static bool has_no_heading(const struct evidence *evidence)
{
    return fault_no_heading(evidence) && !has_only_magnetic_heading(evidence);
}

static bool is_off_chart(const struct evidence *evidence)
{
    const struct situation *situation = evidence->situation;
    const struct waters charted = {.chart = situation->waters.chart};
    return !fault_no_position(evidence) &&
           waters_clearance_m(&charted, situation->own.position, OFF_CHART_M) <= -OFF_CHART_M;
}

static const struct {
    fault_test *fails;
    unsigned purposes;
    struct failed_check text;
} checks[] = {
    {fault_no_position,
     AUTONOMY,
     {"position", "there is no position fix", "check the receiver, its view of the sky, and gpsd"}},
    {has_no_heading,
     AUTONOMY,
     {"heading", "there is no believable heading",
      "check the compass, its port and its baud rate"}},
    {has_only_magnetic_heading,
     AUTONOMY,
     {"heading", "the compass is magnetic and the variation is unknown",
      "set variation_deg on the instrument in the vessel file"}},
    {fault_no_radar,
     AUTONOMY,
     {"radar", "the radar is silent",
      "make it transmit and send OSD or RSD, or see tracker.radar_interval_s and "
      "failsafe.radar_required"}},
    {fault_no_drive,
     AUTONOMY | CHECK_BY_HAND,
     {"drive", "the drive does not answer", "check its power, port, baud rate and unit number"}},
    {fault_in_drive,
     AUTONOMY | CHECK_BY_HAND,
     {"drive", "the drive reports a fault", "clear the fault at the drive"}},
    {fault_no_watchdog,
     AUTONOMY | CHECK_BY_HAND,
     {"drive", "the drive's own time-out is off or too long",
      "set it to 1 s at the drive: nothing else stops the motor if this computer dies"}},
    {fault_low_battery,
     CHECK_TO_SET_OUT,
     {"battery", "the battery is low", "charge it, or correct failsafe.battery_low_v"}},
    {fault_no_log,
     CHECK_TO_SET_OUT,
     {"log", "the trial log is not being written",
      "free space on its disk, or check its permissions"}},
    {is_off_chart,
     AUTONOMY,
     {"chart", "the boat is on land, in closed water or off the chart",
      "take the boat clear by hand, or name a chart of these waters in the vessel file"}},
};
static_assert(COUNT_OF(checks) <= PILOT_MAX_CHECKS, "every check may fail at once");

size_t checks_run(const struct evidence *evidence, enum check_purpose purpose,
                  struct failed_check failed[PILOT_MAX_CHECKS])
{
    size_t count = 0;
    for (size_t index = 0; index < COUNT_OF(checks); index++) {
        if (checks[index].purposes & purpose && checks[index].fails(evidence)) {
            failed[count++] = checks[index].text;
        }
    }
    return count;
}
