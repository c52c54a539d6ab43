/* The parser of each sentence format. Private to this folder. */
#pragma once

#include "drivers/nmea/nmea.h"

#define TALKER_LENGTH 2
#define SPEED_LIMIT 1000.0 /* in any unit */
#define KILOMETRE_PER_HOUR_MPS (1000.0 / 3600.0)
#define STATUTE_MILE_M 1609.344

typedef enum nmea_outcome nmea_parser(struct nmea *nmea, struct sentence *sentence);

nmea_parser nmea_read_rmc, nmea_read_gga, nmea_read_gns, nmea_read_gll, nmea_read_vtg,
    nmea_read_zda, nmea_read_dtm, nmea_read_gst;
nmea_parser nmea_read_hdt, nmea_read_ths, nmea_read_hdg, nmea_read_hdm, nmea_read_rot,
    nmea_read_xdr, nmea_read_pashr, nmea_read_psxn;
nmea_parser nmea_read_ttm, nmea_read_tll, nmea_read_ttd, nmea_read_osd, nmea_read_rsd;
nmea_parser nmea_read_mwv, nmea_read_mwd, nmea_read_vwr, nmea_read_dbt, nmea_read_dpt;

/* Hands an observation over, as from the present sentence of the struct nmea in `context`. */
void nmea_deliver(void *context, struct observation *observation);

/* The same, unless the sentence was malformed or `has_data` is false. */
enum nmea_outcome nmea_emit(struct nmea *nmea, struct observation *observation, bool has_data);
