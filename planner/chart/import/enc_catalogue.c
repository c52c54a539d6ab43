#include "planner/chart/import/enc_catalogue.h"

#include <cpl_conv.h>
#include <cpl_vsi.h>

#include "common/text.h"
#include "common/units.h"
#include "planner/chart/import/vector.h"

#define ACRONYM_LENGTH 6
#define FOLDER "/vsimem/catalogue"

/* An inland class has its sea class's acronym in small letters, and the same role. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each list is one string */
static const char *const role_classes[] = {
    [ENC_HARMLESS] =
        /* Limits, rules and ways; a restriction that one of them carries still counts. */
    "ACHARE ACHBRT ADMARE ARCSLN ASLXIS BERTHS CBLARE CHKPNT CONZNE COSARE CTSARE CUSZNE "
    "DISMAR DMPGRD DWRTCL DWRTPT EXEZNE FRPARE FSHGRD FSHZNE HRBARE HRBFAC ICNARE "
    "ISTZNE NAVLNE PILBOP PIPARE PRCARE RADLNE RADRNG RCRTCL RCTLPT RDOCAL RDOSTA RECTRC "
    "SEAARE SMCFAC SPLARE STSLNE SUBTLN TESARE TSSBND TSSCRS TSSRON "
    "brgare comare hrbbsn lg_sdm lkbspt lokare prtare refdmp rtplpt termnl tisdge "
    "trnbsn wtware wtwaxs wtwprf "
    /* What lies on land areas or on bridges, or is their edge. */
    "AIRARE BUAARE CANALS CANBNK COALNE DOCARE LAKARE LAKSHR LNDELV LNDRGN LOKBSN RAILWY "
    "RIVBNK RIVERS ROADWY RUNWAY SLOGRD SLOTOP SQUARE "
    /* The bottom, whose depth the depth areas give. */
    "CBLSUB DEPCNT PIPSOL SBDARE SNDWAV SPRING SWPARE TIDEWY TUNNEL "
    /* Tides, streams and magnetism. */
    "CURENT LOCMAG MAGVAR TS_FEB TS_PAD TS_PNH TS_PRH TS_TIS T_HMON T_NHMN T_TIMS "
    /* About the chart itself. */
    "C_AGGR C_ASSO C_STAC M_ACCY M_CSCL M_HDAT M_HOPA M_NPUB M_NSYS M_PROD M_SDAT M_SREL "
    "M_UNIT M_VDAT $AREAS $COMPS $CSYMB $LINES $TEXTS",
    [ENC_LAND] = "LNDARE",
    [ENC_SHORE_STRUCTURE] = "SLCONS",
    [ENC_OBSTACLE] =
        "BCNCAR BCNISD BCNSAW BCNSPP BOYCAR BOYINB BOYISD BOYSAW BOYSPP BUISGL "
        "CAUSWY CRANES DAMCON DAYMAR DRYDOC DYKCON FLODOC FNCLNE FORSTC FSHFAC GATCON GRIDRN "
        "HULKES ICEARE LITFLT LITVES LNDMRK LOGPON MARCUL MORFAC NEWOBJ OFSPLF OILBAR OSPARE "
        "PILPNT PONTON PRDARE PYLONS RAPIDS SILTNK VEGATN WATFAL bcnwtw boywtw bunsta vehtrf",
    [ENC_LATERAL_MARK] = "BCNLAT BOYLAT",
    [ENC_MOUNTED] = "CGUSTA CTRPNT FOGSIG LIGHTS RADRFL RADSTA RETRFL RSCSTA RTPBCN SISTAT SISTAW "
                    "TOPMAR notmrk sensor wtwgag",
    [ENC_DEPTH_AREA] = "DEPARE DRGARE UNSARE excnst",
    [ENC_SUNKEN] = "OBSTRN UWTROC WRECKS",
    [ENC_SOUNDING] = "SOUNDG",
    [ENC_OVERHEAD] = "BRIDGE CBLOHD CONVYR PIPOHD",
    [ENC_ROUGH_WATER] = "WATTUR",
    [ENC_WEED] = "WEDKLP",
    [ENC_RESTRICTED] = "RESARE",
    [ENC_MILITARY] = "MIPARE",
    [ENC_SPEED_LIMIT] = "lg_vsp",
    [ENC_FERRY] = "FERYRT",
    [ENC_CAUTION] = "CTNARE",
    [ENC_FAIRWAY] = "FAIRWY TWRTPT",
    [ENC_TRAFFIC_LANE] = "TSSLPT",
    [ENC_SEPARATION] = "TSELNE TSEZNE",
    [ENC_QUALITY] = "M_QUAL",
    [ENC_COVERAGE] = "M_COVR",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

struct entry {
    int code;
    const char *acronym;
};

/* GDAL's catalogue stops at the first edition of Inland ENC, and gives no attributes of a class
 * that it does not know. */
static const struct entry inland_classes[] = {
    {17019, "curent"}, {17020, "hulkes"}, {17021, "ponton"}, {17022, "m_sdat"}, {17023, "m_vdat"},
    {17024, "pipohd"}, {17025, "flodoc"}, {17027, "chkpnt"}, {17028, "bcnlat"}, {17029, "boylat"},
    {17030, "cranes"}, {17031, "gatcon"}, {17032, "slcons"}, {17033, "uwtroc"}, {17034, "convyr"},
    {17066, "wtware"}, {17067, "wtwgag"}, {17068, "tisdge"}, {17069, "vehtrf"}, {17070, "excnst"},
    {18001, "lg_sdm"}, {18002, "lg_vsp"},
};
static const struct entry inland_attributes[] = {
    {17011, "catlam"}, {17104, "watlev"}, {18001, "lg_spd"}};
#define ATTRIBUTES_READ "CATLAM;DRVAL1;QUASOU;RESTRN;VALSOU;VERCCL;VERCLR;VERCSA;WATLEV;lg_spd;"

/* Copies one of GDAL's tables, with a row for each entry that ends with `rest`. */
static void extend_table(const char *name, const struct entry *entries, size_t count,
                         const char *rest)
{
    const char *original = CPLFindFile("s57", name);
    GByte *bytes = NULL;
    vsi_l_offset size = 0;
    if (!original || !VSIIngestFile(NULL, original, &bytes, &size, -1)) {
        return; /* GDAL then knows no M_COVR, and every cell is refused */
    }
    VSILFILE *table = VSIFOpenL(CPLFormFilename(FOLDER, name, NULL), "wb");
    VSIFWriteL(bytes, 1, size, table);
    for (size_t index = 0; index < count; index++) {
        VSIFPrintfL(table, "%d,%s,%s,%s\n", entries[index].code, entries[index].acronym,
                    entries[index].acronym, rest);
    }
    VSIFCloseL(table);
    VSIFree(bytes);
}

void enc_catalogue_extend(void)
{
    extend_table("s57objectclasses.csv", inland_classes, COUNT_OF(inland_classes),
                 ATTRIBUTES_READ ",,,G,Point;Line;Area;");
    extend_table("s57attributes.csv", inland_attributes, COUNT_OF(inland_attributes), "F,F");
    CPLSetConfigOption("S57_CSV", FOLDER);
}

/* GDAL gives every S-57 object an OBJL field. "Bridge" alone may be anyone's layer. */
bool enc_is_object_class(OGRLayerH layer)
{
    return OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(layer), "OBJL") >= 0 &&
           (strlen(OGR_L_GetName(layer)) == ACRONYM_LENGTH ||
            OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(layer), "FIDN") >= 0);
}

enum enc_role enc_role_of(OGRLayerH layer)
{
    const char *acronym = OGR_L_GetName(layer);
    for (enum enc_role role = ENC_HARMLESS; role < COUNT_OF(role_classes); role++) {
        if (strlen(acronym) == ACRONYM_LENGTH && !strchr(acronym, ' ') &&
            strcasestr(role_classes[role], acronym)) {
            return role;
        }
    }
    return ENC_UNKNOWN;
}

double enc_number(OGRFeatureH feature, const char *attribute)
{
    const int field = vector_field(feature, attribute);
    double number = NAN;
    return field >= 0 && text_to_number(OGR_F_GetFieldAsString(feature, field), &number) ? number
                                                                                         : NAN;
}
