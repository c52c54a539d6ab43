cox_library(policy
    SOURCES action.c list.c lookahead.c method.c momentum.c observation.c orders.c sensors.c
        traffic.c trained.c view.c
    USES avoid network)
cox_vectorise(policy)
