#include "evolution/engine/recent_response.h"

#include "common/units.h"

#define FADING 0.95 /* of the earlier legs' weight, with each new one */

void feel_take(struct feel *feel, const struct params *params, struct conditions *conditions,
               const struct stretches *stretches)
{
    /* The helm turns her by thrust, so the fit must have the drive that is rehearsed. */
    struct params model = *params;
    model.vessel_max_speed_mps *= conditions_or_usual(conditions, CONDITION_DRIVE);
    struct response shown;
    double max_speed_mps = 0;
    if (!identify_response(&model, stretches, &shown, &max_speed_mps)) {
        return;
    }
    conditions->of[CONDITION_DRIVE] = max_speed_mps / params->vessel_max_speed_mps;
    /* Waves turn her too, and the helm answers them, which misleads the fit. */
    const double weight = 1 / square(conditions_or_usual(conditions, CONDITION_SEA));
    feel->weight = FADING * feel->weight + weight;
    struct response *mean = &feel->response;
    mean->turning_radius += (shown.turning_radius - mean->turning_radius) * weight / feel->weight;
    mean->yaw_time += (shown.yaw_time - mean->yaw_time) * weight / feel->weight;
}

json_t *feel_to_json(const struct feel *feel, const struct params *model)
{
    return json_pack("{s:f, s:f, s:f}", "turning_radius_m",
                     model->vessel_turning_radius_m * exp(feel->response.turning_radius),
                     "yaw_time_s", model->vessel_yaw_time_s * exp(feel->response.yaw_time),
                     "weight", feel->weight);
}

struct feel feel_from_json(const json_t *object, const struct params *model)
{
    const double radius_m = json_number_value(json_object_get(object, "turning_radius_m"));
    const double yaw_time_s = json_number_value(json_object_get(object, "yaw_time_s"));
    const double weight = json_number_value(json_object_get(object, "weight"));
    if (!(radius_m > 0 && yaw_time_s > 0 && weight > 0)) {
        return (struct feel){0};
    }
    return (struct feel){{log(radius_m / model->vessel_turning_radius_m),
                          log(yaw_time_s / model->vessel_yaw_time_s)},
                         weight};
}
