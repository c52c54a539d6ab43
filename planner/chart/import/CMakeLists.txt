cox_library(import_options SOURCES options.c USES common)

# The only program that links GDAL, which takes longer to load than most commands take to run.
cox_program(cox-import
    SOURCES dataset.c enc.c enc_catalogue.c enc_cell.c enc_merge.c extent.c image.c image_preview.c
        image_split.c main.c outline.c output.c vector.c
    USES chart import_options
    PACKAGES gdal)
cox_vectorise(cox-import)
