#include "evolution/engine/recent_response.h"

#include "common/units.h"

#define FADING 0.95 /* of the earlier legs' weight, with each new one */

void recent_response_take(struct recent_response *recent, const struct params *params,
                          struct conditions *conditions, const struct stretches *stretches)
{
    /* The boat steers by thrust, so the fit must have the drive that is rehearsed. */
    struct params model = *params;
    model.vessel_max_speed_mps *= conditions_or_usual(conditions, CONDITION_DRIVE);
    struct helm_response shown;
    double max_speed_mps = 0;
    if (!identify_response(&model, stretches, &shown, &max_speed_mps)) {
        return;
    }
    conditions->of[CONDITION_DRIVE] = max_speed_mps / params->vessel_max_speed_mps;
    /* Waves turn the boat too, and the steering corrects for them, which misleads the fit. */
    const double weight = 1 / square(conditions_or_usual(conditions, CONDITION_SEA));
    recent->weight = FADING * recent->weight + weight;
    struct helm_response *mean = &recent->response;
    mean->turning_radius += (shown.turning_radius - mean->turning_radius) * weight / recent->weight;
    mean->yaw_time += (shown.yaw_time - mean->yaw_time) * weight / recent->weight;
}

json_t *recent_response_to_json(const struct recent_response *recent, const struct params *model)
{
    return json_pack("{s:f, s:f, s:f}", "turning_radius_m",
                     model->vessel_turning_radius_m * exp(recent->response.turning_radius),
                     "yaw_time_s", model->vessel_yaw_time_s * exp(recent->response.yaw_time),
                     "weight", recent->weight);
}

struct recent_response recent_response_from_json(const json_t *object, const struct params *model)
{
    const double radius_m = json_number_value(json_object_get(object, "turning_radius_m"));
    const double yaw_time_s = json_number_value(json_object_get(object, "yaw_time_s"));
    const double weight = json_number_value(json_object_get(object, "weight"));
    if (!(radius_m > 0 && yaw_time_s > 0 && weight > 0)) {
        return (struct recent_response){0};
    }
    return (struct recent_response){{log(radius_m / model->vessel_turning_radius_m),
                                     log(yaw_time_s / model->vessel_yaw_time_s)},
                                    weight};
}
