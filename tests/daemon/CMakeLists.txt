# Without the sanitizers, since it is loaded ahead of them.
add_library(faults MODULE faults.c)
set_target_properties(faults PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib COMPILE_OPTIONS "" LINK_OPTIONS "")

cox_system_test(control)
cox_system_test(faults)
cox_system_test(operation)
cox_system_test(restarts)
cox_system_test(routes)
cox_system_test(service)
cox_system_test(sets)
cox_system_test(evolution)
