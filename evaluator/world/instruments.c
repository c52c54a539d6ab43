#include "evaluator/world/instruments.h"

#define FIX_DROPOUT 0.01
#define FIX_WANDER_TIME_S 60.0
#define START_UTC_S 1780300800.0 /* 2026-06-01 08:00 */

#define COMPASS_DROPOUT 0.005
#define TURN_RATE_NOISE_RADPS (0.2 * DEGREE_RAD)

#define ATTITUDE_STEPS 2
#define ATTITUDE_NOISE_RAD (0.1 * DEGREE_RAD)
#define WIND_NOISE_MPS 0.3

#define HEARTBEAT_STEPS 5
#define BATTERY_V 52.0
#define BATTERY_OHMS 0.01
#define FULL_POWER_A 200.0

void instruments_start(struct simulated_instruments *instruments, const struct sensing *sensing,
                       uint64_t seed)
{
    *instruments = (struct simulated_instruments){
        .fix_random = random_stream(seed, "receiver"),
        .compass_random = random_stream(seed, "compass"),
        .attitude_random = random_stream(seed, "attitude"),
        .wind_random = random_stream(seed, "anemometer"),
    };
    const struct grade *grade = sensing->grade;
    struct random *random = &instruments->fix_random;
    instruments->fix_wander =
        sensing_blur(sensing, random, (struct vec2){0}, grade->receiver.wander_m);
    instruments->jump_direction = vec2_polar(random_uniform(random, -M_PI, M_PI), 1);
    instruments->compass_bias_rad =
        sensing_error(sensing, &instruments->compass_random, grade->compass.bias_rad);
    struct random iron = random_stream(seed, "deviation");
    instruments->deviation = vec2_polar(random_uniform(&iron, -M_PI, M_PI),
                                        sensing->noise * grade->compass.deviation_rad);
}

/* Here and below, noise is drawn before a fault is looked at, so a fault changes nothing else. */
static void sense_fix(struct simulated_instruments *instruments, struct sensing *sensing)
{
    const struct receiver_grade *grade = &sensing->grade->receiver;
    const struct sensed_pose boat = sensing_ago(sensing, grade->delay_s);
    struct random *random = &instruments->fix_random;
    const double decay = grade->steps * WORLD_STEP_S / FIX_WANDER_TIME_S;
    instruments->fix_wander =
        sensing_blur(sensing, random, vec2_scale(instruments->fix_wander, 1 - decay),
                     grade->wander_m * sqrt(2 * decay));
    struct vec2 position = sensing_blur(
        sensing, random, vec2_add(boat.position, instruments->fix_wander), grade->noise_m);
    const struct vec2 velocity =
        sensing_blur(sensing, random, boat.velocity, grade->velocity_noise_mps);
    if (sensing_chance(random, FIX_DROPOUT) || sensing->faults[FAULT_GPS_LOSS]) {
        return;
    }
    const struct fault *jump = sensing->faults[FAULT_GPS_JUMP];
    if (jump) {
        position = vec2_along(position, instruments->jump_direction, jump->size_m);
    }
    sensing_report(sensing, REPORT_FIX)->fix = (struct fix_report){
        .position = geo_unproject(&sensing->plane, position),
        .speed_mps = vec2_length(velocity),
        .course_rad = sensing_true_rad(sensing, vec2_bearing_rad(velocity)),
        .utc_s = START_UTC_S + sensing->truth->time_s - grade->delay_s,
        .accuracy_m =
            grade->states_accuracy ? sensing->noise * hypot(grade->noise_m, grade->wander_m) : 0,
    };
}

static void sense_heading(struct simulated_instruments *instruments, struct sensing *sensing)
{
    const struct compass_grade *grade = &sensing->grade->compass;
    const struct sensed_pose boat = sensing_ago(sensing, grade->delay_s);
    struct random *random = &instruments->compass_random;
    sensing->compass_error_rad =
        instruments->compass_bias_rad + vec2_dot(instruments->deviation, sensing->ahead);
    const double heading_rad = boat.heading_rad + sensing->compass_error_rad +
                               sensing_error(sensing, random, grade->noise_rad);
    const double rate_radps =
        boat.turn_rate_radps + sensing_error(sensing, random, TURN_RATE_NOISE_RADPS);
    if (sensing_chance(random, COMPASS_DROPOUT)) {
        return;
    }
    if (!sensing->faults[FAULT_HEADING_FREEZE]) {
        instruments->last_heading_rad = sensing_true_rad(sensing, heading_rad);
    }
    sensing_report(sensing, REPORT_HEADING)->heading.heading_rad = instruments->last_heading_rad;
    sensing_report(sensing, REPORT_TURN_RATE)->turn_rate_radps = rate_radps;
}

static void sense_attitude(struct simulated_instruments *instruments, struct sensing *sensing)
{
    struct attitude_report attitude = sensing->truth->boat.attitude;
    attitude.roll_rad += sensing_error(sensing, &instruments->attitude_random, ATTITUDE_NOISE_RAD);
    attitude.pitch_rad += sensing_error(sensing, &instruments->attitude_random, ATTITUDE_NOISE_RAD);
    sensing_report(sensing, REPORT_ATTITUDE)->attitude = attitude;
}

static void sense_wind(struct simulated_instruments *instruments, struct sensing *sensing)
{
    const struct vec2 from =
        sensing_blur(sensing, &instruments->wind_random,
                     vec2_sub(sensing->truth->boat.velocity, sensing->wind), WIND_NOISE_MPS);
    sensing_report(sensing, REPORT_WIND)->wind = (struct wind_report){
        .speed_mps = vec2_length(from),
        .from_rad = atan2(vec2_cross(from, sensing->ahead), vec2_dot(from, sensing->ahead)),
        .apparent = true,
    };
}

static void send_heartbeats(struct sensing *sensing)
{
    if (!sensing->faults[FAULT_DRIVE_SILENT]) {
        const double current_a = FULL_POWER_A * sensing->engine_load * sqrt(sensing->engine_load);
        sensing_report(sensing, REPORT_DRIVE)->drive = (struct drive_report){
            .voltage_v = BATTERY_V - BATTERY_OHMS * current_a,
            .current_a = current_a,
            .rudder_rad = NAN,
            .engine_rpm = NAN,
        };
    }
    if (sensing->step % HEARTBEAT_STEPS == 0) {
        sensing_report(sensing, REPORT_LOG);
        if (!sensing->faults[FAULT_LINK_LOSS]) {
            sensing_report(sensing, REPORT_LINK);
        }
    }
}

void instruments_sense(struct simulated_instruments *instruments, struct sensing *sensing)
{
    if (sensing->step % sensing->grade->receiver.steps == 0) {
        sense_fix(instruments, sensing);
    }
    sense_heading(instruments, sensing);
    if (sensing->step % ATTITUDE_STEPS == 1) {
        sense_attitude(instruments, sensing);
    }
    if (sensing->step % STEPS_PER_SECOND == 0) {
        sense_wind(instruments, sensing);
    }
    send_heartbeats(sensing);
}
