add_subdirectory(config)
add_subdirectory(control)
add_subdirectory(lockstep)
add_subdirectory(loop)
add_subdirectory(server)
add_subdirectory(state)
add_subdirectory(workers)

cox_program(coxd SOURCES main.c options.c USES chart policy server)
