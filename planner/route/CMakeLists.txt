cox_library(route
    SOURCES astar.c barrier.c corner.c dstar.c escape.c mark.c nearest.c passage.c path.c
        router.c rrt.c rrt_star.c smooth.c tree.c
    USES chart)
