/* Builds a hull to match a vessel file: what an owner would measure on it is what the vessel.*
 * parameters say. The top speed, the idle speed and the turning radius are met exactly, and the
 * time constants, the stability and the windage roughly. A trait that would make the hull
 * impossible, such as a hump that it could not climb, is reduced. */
#pragma once

#include "common/params.h"
#include "evaluator/world/hull.h"

struct hull hull_build(const struct params *params);
