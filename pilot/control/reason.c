#include "pilot/control/reason.h"

#include "common/text.h"
#include "planner/avoid/avoider.h"
#include "planner/avoid/encounter.h"
#include "planner/avoid/forecast.h"
#include "planner/avoid/handling.h"

/* Lesser changes are logged no oftener than this. */
#define LOG_INTERVAL_S 3.0
/* Less than these are only the yawing of a boat that holds its course. */
#define ALTERATION_RAD (10 * DEGREE_RAD)
#define SWING_RADPS (1.5 * DEGREE_RAD)
#define CONCERN_S 300.0
#define CONCERN_PASSING_DISTANCES 2.5

/* The vessel that the route's own course would soonest bring too close. The one named last
 * is favoured, so that the log does not flit between two. */
static const struct target *find_concern(const struct situation *situation, uint32_t last_id)
{
    const struct manoeuvre *wanted = &situation->guidance.wanted;
    const struct vec2 velocity = vec2_polar(wanted->course_rad, wanted->speed_mps);
    const struct target *concern = NULL;
    double soonest_s = INFINITY;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        const struct approach approach =
            encounter_closest_approach(vec2_sub(target->position, situation->own.position),
                                       vec2_sub(target->velocity, velocity));
        const double nearness = approach.distance_m / target->passing_m;
        const double weighted_s =
            (approach.time_s + 10) * (1 + square(nearness)) * (target->id == last_id ? 0.3 : 1);
        if (approach.time_s > 0 && approach.time_s < CONCERN_S &&
            nearness < CONCERN_PASSING_DISTANCES && weighted_s < soonest_s) {
            soonest_s = weighted_s;
            concern = target;
        }
    }
    return concern;
}

static struct reason_summary summarise(const struct situation *situation,
                                       const struct verdict *verdict, struct manoeuvre manoeuvre)
{
    const struct guidance *guidance = &situation->guidance;
    const struct manoeuvre *steered = &manoeuvre;
    const struct manoeuvre turn_alone = {steered->course_rad, guidance->wanted.speed_mps};
    const struct manoeuvre pace_alone = {guidance->wanted.course_rad, steered->speed_mps};
    struct reason_summary summary = {.guarded = verdict->cause != GUARD_PASSED};
    /* A reversal of course is made in two steps, and the first is no departure. */
    const bool coming_round =
        !summary.guarded &&
        fabs(angle_wrap(guidance->wanted.course_rad - situation->own.heading_rad)) >
            FORECAST_WIDEST_TURN_RAD;
    if (steered->speed_mps > 0 && !coming_round &&
        (avoider_departs(guidance, turn_alone) || guidance->wanted.speed_mps == 0)) {
        summary.side = angle_wrap(steered->course_rad - guidance->wanted.course_rad) < 0 ? -1 : 1;
    }
    if (steered->speed_mps < guidance->wanted.speed_mps && avoider_departs(guidance, pace_alone)) {
        summary.pace = 1 + (steered->speed_mps <= 0) + (steered->speed_mps < 0);
    }
    return summary;
}

static void append_vessel(char *text, const struct situation *situation,
                          const struct target *target, double north_rad)
{
    static const char *const relations[] = {
        [ENCOUNTER_NONE] = "passing close",
        [ENCOUNTER_HEAD_ON] = "met head-on (rule 14)",
        [ENCOUNTER_GIVE_WAY] = "crossing from starboard, to whom we give way (rule 15)",
        [ENCOUNTER_STAND_ON] = "crossing from port, who is to give way (rule 17)",
        [ENCOUNTER_OVERTAKING] = "whom we overtake (rule 13)",
        [ENCOUNTER_OVERTAKEN] = "overtaking us, who is to keep clear (rule 17)",
        [ENCOUNTER_STATIONARY] = "not making way",
    };
    const struct vec2 offset = vec2_sub(target->position, situation->own.position);
    if (target->name[0]) {
        text_append(text, EVENT_TEXT_SIZE, "%s", target->name);
    } else {
        text_append(text, EVENT_TEXT_SIZE, "target %u", target->id);
    }
    text_append(text, EVENT_TEXT_SIZE, ", %.0f m off bearing %03.0f, %s", vec2_length(offset),
                floor(angle_compass_deg(vec2_bearing_rad(offset) - north_rad)),
                relations[target->encounter]);
}

/* By the way that the bow must turn from where it is now, whichever side the route lies. */
static const char *name_turn(const struct situation *situation, struct manoeuvre steered)
{
    const struct own_state *own = &situation->own;
    const struct manoeuvre bow = handling_through_water(situation->vessel, steered, own->current);
    const double turn_rad = angle_wrap(bow.course_rad - own->heading_rad);
    if (fabs(turn_rad) < ALTERATION_RAD ||
        copysign(1, turn_rad) * own->turn_rate_radps < -SWING_RADPS) {
        return "steering";
    }
    return turn_rad < 0 ? "altering to port to" : "altering to starboard to";
}

static void write_action(char *text, const struct situation *situation,
                         struct reason_summary summary, struct manoeuvre steered, double north_rad)
{
    text_format(text, EVENT_TEXT_SIZE, "%s", summary.guarded ? "guard: " : "");
    if (steered.speed_mps <= 0) {
        text_append(text, EVENT_TEXT_SIZE, steered.speed_mps < 0 ? "going astern" : "stopping");
    } else {
        text_append(text, EVENT_TEXT_SIZE, "%s %03.0f %s %.1f kn", name_turn(situation, steered),
                    floor(angle_compass_deg(steered.course_rad - north_rad)),
                    summary.pace ? "and slowing to" : "at", steered.speed_mps / KNOT_MPS);
    }
}

static void write_manoeuvre(char *text, const struct situation *situation,
                            const struct verdict *verdict, struct manoeuvre steered,
                            struct reason_summary summary, const struct target *concern,
                            double north_rad)
{
    write_action(text, situation, summary, steered, north_rad);
    if (verdict->cause == GUARD_INVALID) {
        text_append(text, EVENT_TEXT_SIZE, ", as the avoider's proposal was out of bounds");
    } else if (concern) {
        text_append(text, EVENT_TEXT_SIZE, " for ");
        append_vessel(text, situation, concern, north_rad);
    } else {
        const bool land = verdict->cause == GUARD_LAND || situation->target_count == 0;
        text_append(text, EVENT_TEXT_SIZE,
                    land ? " to keep clear of a charted hazard or fence"
                         : " to keep clear of traffic");
    }
}

static bool is_manoeuvre(struct reason_summary summary)
{
    return summary.side || summary.pace || summary.guarded;
}

static bool is_worth_logging(const struct reason *reason, struct reason_summary summary,
                             double time_s)
{
    const struct reason_summary *logged = &reason->logged;
    const bool changed = summary.side != logged->side || summary.pace != logged->pace ||
                         summary.guarded != logged->guarded ||
                         summary.target_id != logged->target_id;
    const bool begins = is_manoeuvre(summary) && !is_manoeuvre(*logged);
    return changed && (begins || time_s - reason->logged_s >= LOG_INTERVAL_S);
}

void reason_update(struct reason *reason, const struct situation *situation,
                   const struct verdict *verdict, struct manoeuvre steered, double north_rad,
                   struct events *events)
{
    struct reason_summary summary = summarise(situation, verdict, steered);
    const bool manoeuvring = is_manoeuvre(summary);
    const struct target *concern = verdict->target || verdict->cause == GUARD_LAND
                                       ? verdict->target
                                       : find_concern(situation, reason->logged.target_id);
    const bool standing_on = concern && encounter_is_hers_to_avoid(concern->encounter);
    const bool holding_off =
        concern && encounter_is_ours_to_avoid(concern->encounter) && !situation->crowded &&
        fabs(situation->guidance.cross_track_m) > situation->params->safety_clearance_m;
    summary.target_id = concern && (manoeuvring || standing_on || holding_off) ? concern->id : 0;
    if (manoeuvring) {
        write_manoeuvre(reason->text, situation, verdict, steered, summary, concern, north_rad);
    } else if (standing_on || holding_off) {
        text_format(reason->text, EVENT_TEXT_SIZE,
                    standing_on ? "standing on for " : "holding off the route for ");
        append_vessel(reason->text, situation, concern, north_rad);
    } else {
        reason->text[0] = '\0';
    }
    if (is_worth_logging(reason, summary, situation->time_s)) {
        reason->logged = summary;
        reason->logged_s = situation->time_s;
        events_add(events, EVENT_INFO, "manoeuvre", "%s",
                   reason->text[0] ? reason->text : "clear; back to the route's course and speed");
    }
}
