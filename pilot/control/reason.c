#include "pilot/control/reason.h"

#include "common/text.h"
#include "planner/avoid/avoider.h"
#include "planner/avoid/encounter.h"
#include "planner/avoid/handling.h"

#define LOG_INTERVAL_S 3.0
#define ALTERATION_RAD (10 * DEGREE_RAD)
#define SWING_RADPS (1 * DEGREE_RAD)
#define STANDING_ON_S 180.0

/* The vessel that the boat stands on for, if one will soon be near. */
static const struct target *find_stood_on_for(const struct situation *situation)
{
    const struct target *found = NULL;
    double soonest_s = STANDING_ON_S;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        if (encounter_is_theirs_to_avoid(target->encounter)) {
            const struct approach approach =
                encounter_closest_approach(vec2_sub(target->position, situation->own.position),
                                           vec2_sub(target->velocity, situation->own.velocity));
            if (approach.time_s > 0 && approach.time_s < soonest_s) {
                soonest_s = approach.time_s;
                found = target;
            }
        }
    }
    return found;
}

/* Whatever would be met on the route is the cause of leaving it. The vessel that was last named
 * stays the cause while the boat still has to do with it. NULL for the land. */
static const struct target *find_cause(const struct situation *situation,
                                       const struct rollout *rollout, uint32_t last_id)
{
    const struct price *route = &rollout->route_price;
    if (!route->worst && !rollout->price.worst) {
        return NULL;
    }
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        if (target->id == last_id &&
            (target->encounter != ENCOUNTER_NONE || target == rollout->price.worst)) {
            return target;
        }
    }
    return route->worst ? route->worst : rollout->price.worst;
}

static struct reason_summary summarise(const struct situation *situation,
                                       const struct rollout *rollout, const struct verdict *verdict,
                                       struct manoeuvre steered)
{
    const struct guidance *guidance = &situation->guidance;
    struct reason_summary summary = {.guarded = verdict->cause != GUARD_PASSED};
    if (!summary.guarded && rollout->plan.count == 0) {
        return summary;
    }
    const double route_rad = guidance->line
                                 ? route_line_course_rad(guidance->line, guidance->place.along_m, 1)
                                 : situation->own.heading_rad;
    const double slant_rad = angle_wrap(steered.course_rad - route_rad);
    if (steered.speed_mps > 0 && (fabs(slant_rad) > AVOIDER_DEPARTURE_RAD || !guidance->line)) {
        summary.side = slant_rad < 0 ? -1 : 1;
    }
    const double slack_mps = AVOIDER_DEPARTURE_SPEED_SHARE * guidance->top_speed_mps;
    if (steered.speed_mps <= 0) {
        summary.pace = 2 + (steered.speed_mps < 0);
    } else if (guidance->line) {
        summary.pace = (steered.speed_mps < guidance->wanted.speed_mps - slack_mps) -
                       (steered.speed_mps > guidance->top_speed_mps + slack_mps);
    }
    summary.holds_off = !summary.guarded && !summary.side && !summary.pace;
    summary.departs_from_rules =
        !summary.guarded && (rollout->price.turns_to_port || rollout->price.crossed);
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
        [ENCOUNTER_KEEP_CLEAR] = "of whom we keep clear",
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
    static const char *const paces[] = {"and speeding up to", "at", "and slowing to"};
    text_format(text, EVENT_TEXT_SIZE, "%s", summary.guarded ? "guard: " : "");
    if (steered.speed_mps <= 0) {
        text_append(text, EVENT_TEXT_SIZE, steered.speed_mps < 0 ? "going astern" : "stopping");
    } else if (summary.holds_off) {
        text_append(text, EVENT_TEXT_SIZE, "holding off the route");
    } else {
        text_append(text, EVENT_TEXT_SIZE, "%s %03.0f %s %.1f kn", name_turn(situation, steered),
                    floor(angle_compass_deg(steered.course_rad - north_rad)),
                    paces[summary.pace + 1], steered.speed_mps / KNOT_MPS);
    }
}

static void write_cause(char *text, const struct situation *situation,
                        const struct verdict *verdict, const struct target *cause, double north_rad)
{
    if (verdict->cause == GUARD_INVALID) {
        text_append(text, EVENT_TEXT_SIZE, ", as the avoider's proposal was out of bounds");
    } else if (cause) {
        text_append(text, EVENT_TEXT_SIZE, " for ");
        append_vessel(text, situation, cause, north_rad);
    } else {
        const bool land = verdict->cause == GUARD_LAND || situation->target_count == 0 ||
                          waters_clearance_m(&situation->waters, situation->own.position, 1e3) <
                              situation->params->safety_passing_distance_m;
        text_append(text, EVENT_TEXT_SIZE,
                    land ? " to keep clear of a charted hazard or fence"
                         : " to keep clear of traffic");
    }
}

static bool is_manoeuvre(struct reason_summary summary)
{
    return summary.side || summary.pace || summary.guarded || summary.holds_off;
}

static bool is_worth_logging(const struct reason *reason, struct reason_summary summary,
                             double time_s)
{
    const struct reason_summary *logged = &reason->logged;
    const bool changed = summary.side != logged->side || summary.pace != logged->pace ||
                         summary.guarded != logged->guarded ||
                         summary.holds_off != logged->holds_off ||
                         summary.target_id != logged->target_id ||
                         summary.departs_from_rules > logged->departs_from_rules;
    const bool begins = is_manoeuvre(summary) && !is_manoeuvre(*logged);
    return changed && (begins || time_s - reason->logged_s >= LOG_INTERVAL_S);
}

void reason_update(struct reason *reason, const struct situation *situation,
                   const struct rollout *rollout, const struct verdict *verdict,
                   struct manoeuvre steered, double north_rad, struct events *events)
{
    struct reason_summary summary = summarise(situation, rollout, verdict, steered);
    const struct target *cause = summary.guarded ? verdict->target
                                 : is_manoeuvre(summary)
                                     ? find_cause(situation, rollout, reason->logged.target_id)
                                     : find_stood_on_for(situation);
    summary.target_id = cause ? cause->id : 0;
    reason->text[0] = '\0';
    if (is_manoeuvre(summary)) {
        write_action(reason->text, situation, summary, steered, north_rad);
        write_cause(reason->text, situation, verdict, cause, north_rad);
    } else if (cause) {
        text_format(reason->text, EVENT_TEXT_SIZE, "standing on for ");
        append_vessel(reason->text, situation, cause, north_rad);
    }
    if (summary.departs_from_rules) {
        text_append(reason->text, EVENT_TEXT_SIZE, "; against the rules, to avoid danger (rule 2)");
    }
    if (is_worth_logging(reason, summary, situation->time_s)) {
        reason->logged = summary;
        reason->logged_s = situation->time_s;
        events_add(events, EVENT_INFO, "manoeuvre", "%s",
                   reason->text[0] ? reason->text : "clear; back to the route's course and speed");
    }
}
