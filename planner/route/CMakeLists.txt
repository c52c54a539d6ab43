cox_library(route
    SOURCES astar.c barrier.c bight.c corner.c dstar.c escape.c gate.c lanes.c mark.c
        nearest.c path.c problem.c router.c router_child.c router_process.c rrt.c
        rrt_star.c scheme.c smooth.c standoff.c tree.c
    USES chart)

cox_library(route_line SOURCES route_line.c USES common)
