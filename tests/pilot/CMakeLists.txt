cox_test(guard USES pilot test_scene)
cox_test(navigator USES pilot)
cox_test(tracker USES pilot test_scene)
cox_test(tracking USES pilot world test_scene)

cox_library(test_rig SOURCES rig.c USES sim test_support)
cox_test(adversary USES test_rig)
cox_test(failsafes USES test_rig)
cox_test(odd_instruments USES test_rig)
cox_test(model USES test_rig)
cox_test(obstructed USES test_rig)
cox_test(orders USES test_rig)
cox_test(random_input SOURCES draw.c USES sim policy)
cox_test(recovery USES test_rig)
cox_test(sailing USES test_rig)

# The guard's own tests again, on a copy that counts its branches.
cox_tool(guard_counted tests/bin SOURCES test_guard.c ${PROJECT_SOURCE_DIR}/pilot/guard/guard.c
    USES test_scene test_support)
set_source_files_properties(${PROJECT_SOURCE_DIR}/pilot/guard/guard.c PROPERTIES
    COMPILE_OPTIONS "-O0;--coverage;-fno-sanitize=all")
target_link_options(guard_counted PRIVATE --coverage)
cox_system_test(guard_branches)
cox_system_test(at_sea)
cox_system_test(encounters)
cox_system_test(shoals)
