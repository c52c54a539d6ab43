cox_library(test_scene SOURCES scene.c USES avoid)
cox_test(encounter USES test_scene)
cox_test(plans USES test_scene)
