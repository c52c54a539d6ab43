add_subdirectory(import)

cox_library(test_scenery SOURCES scenery.c USES chart PACKAGES geos)
cox_test(waters USES test_scenery)
cox_test(fence USES chart)
cox_test(load USES chart)
cox_test(soundings USES chart)
