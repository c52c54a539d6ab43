"""Writes small charts with GDAL's own Python module."""

import csv

from osgeo import gdal, ogr, osr

gdal.UseExceptions()

ISOLATED_NODE, CONNECTED_NODE, EDGE = 110, 120, 130
POINT, AREA = 1, 3
with open(gdal.FindFile("s57", "s57objectclasses.csv"), encoding="latin-1") as catalogue:
    CLASS_CODES = {row["Acronym"]: int(row["Code"]) for row in csv.DictReader(catalogue)
                   if 0 < int(row["Code"]) < 17000}


def box(west, south, east, north):
    return [(west, south), (west, north), (east, north), (east, south), (west, south)]


def wkt_points(points):
    return ",".join(f"{x} {y}" for x, y in points)


def system(epsg):
    reference = osr.SpatialReference()
    reference.ImportFromEPSG(epsg)
    reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return reference


def add_feature(layer, wkt, **fields):
    feature = ogr.Feature(layer.GetLayerDefn())
    for name, value in fields.items():
        feature[name] = value
    if wkt:
        feature.SetGeometry(ogr.CreateGeometryFromWkt(wkt))
    layer.CreateFeature(feature)


def write_cell(path, scale, objects, **description):
    """An S-57 cell of (class, a point or a ring, attributes). An OBJL there changes the class."""
    path.parent.mkdir(parents=True, exist_ok=True)
    options = [f"S57_{name}={value}" for name, value in {"CSCL": scale, **description}.items()]
    cell = ogr.GetDriverByName("S57").CreateDataSource(str(path), options)
    nodes, joints, edges = map(cell.GetLayerByName, ("IsolatedNode", "ConnectedNode", "Edge"))
    for number, (_, points, _) in enumerate(objects, 1):
        start = f"POINT({wkt_points(points[:1])})"
        if len(points) == 1:
            add_feature(nodes, start, RCNM=ISOLATED_NODE, RCID=number)
            continue
        add_feature(joints, start, RCNM=CONNECTED_NODE, RCID=number)
        add_feature(edges, f"LINESTRING({wkt_points(points[1:-1])})", RCNM=EDGE, RCID=number,
                    NAME_RCNM_0=CONNECTED_NODE, NAME_RCID_0=number, TOPI_0=1,
                    NAME_RCNM_1=CONNECTED_NODE, NAME_RCID_1=number, TOPI_1=2)
    for number, (name, points, attributes) in enumerate(objects, 1):
        area = len(points) > 1
        add_feature(cell.GetLayerByName(name), None, RCID=number,
                    PRIM=AREA if area else POINT, NAME_RCNM=[EDGE if area else ISOLATED_NODE],
                    NAME_RCID=[number], ORNT=[1], USAG=[1], MASK=[2],
                    **{"OBJL": CLASS_CODES[name], **attributes})
    return path


def write_layer(path, epsg, features):
    """A Shapefile or GeoPackage of (well-known text, fields)."""
    driver = ogr.GetDriverByName("GPKG" if path.suffix == ".gpkg" else "ESRI Shapefile")
    dataset = driver.CreateDataSource(str(path))
    layer = dataset.CreateLayer(path.stem, system(epsg) if epsg else None)
    types = {name: type(value) for _, fields in features for name, value in fields.items()}
    for name, kind in types.items():
        layer.CreateField(ogr.FieldDefn(name, ogr.OFTString if kind is str else ogr.OFTReal))
    for wkt, fields in features:
        add_feature(layer, wkt, **fields)
    return path


def write_image(path, bands, no_data=None, palette=None, epsg=32651, corner=(420000, 3320000)):
    """Pixels of 10 m, from an array of band, row and column."""
    count, height, width = bands.shape
    kind = {"uint8": gdal.GDT_Byte, "float32": gdal.GDT_Float32}[bands.dtype.name]
    image = gdal.GetDriverByName("MEM").Create("", width, height, count, kind)
    if corner:
        image.SetGeoTransform((corner[0], 10, 0, corner[1], 0, -10))
        image.SetSpatialRef(system(epsg))
    for index, pixels in enumerate(bands):
        band = image.GetRasterBand(index + 1)
        band.WriteArray(pixels)
        if count == 3:
            band.SetColorInterpretation(gdal.GCI_RedBand + index)
        if no_data is not None:
            band.SetNoDataValue(no_data)
    if palette:
        table = gdal.ColorTable()
        for index, colour in enumerate(palette):
            table.SetColorEntry(index, colour)
        image.GetRasterBand(1).SetColorTable(table)
    gdal.Translate(str(path), image)
    return path
