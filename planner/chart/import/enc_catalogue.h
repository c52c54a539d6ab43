/* The classes of object in S-57 and Inland ENC, by what they mean to a boat. */
#pragma once

#include <ogr_api.h>
#include <stdbool.h>

enum enc_role {
    ENC_UNKNOWN, /* it may be a hazard, and so is one */
    ENC_HARMLESS,
    ENC_LAND,
    ENC_SHORE_STRUCTURE,
    ENC_OBSTACLE,
    ENC_LATERAL_MARK,
    ENC_MOUNTED, /* on a bridge, or else on something that stands in the way */
    ENC_DEPTH_AREA,
    ENC_SUNKEN,
    ENC_SOUNDING,
    ENC_OVERHEAD,
    ENC_ROUGH_WATER,
    ENC_WEED,
    ENC_RESTRICTED,
    ENC_MILITARY,
    ENC_SPEED_LIMIT,
    ENC_FERRY,
    ENC_CAUTION,
    ENC_FAIRWAY,
    ENC_TRAFFIC_LANE,
    ENC_SEPARATION,
    ENC_QUALITY,
    ENC_COVERAGE,
};

/* Teaches GDAL the inland classes and attributes that it lacks. Once, before a cell is opened. */
void enc_catalogue_extend(void);

/* Whether the layer holds S-57 objects: in a cell, or exported from one under its name. */
bool enc_is_object_class(OGRLayerH layer);

enum enc_role enc_role_of(OGRLayerH layer);

/* An attribute's value, or NaN if it is not known. */
double enc_number(OGRFeatureH feature, const char *attribute);
