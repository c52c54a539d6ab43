cox_library(policy
    SOURCES action.c list.c method.c observation.c options.c orders.c sensors.c trained.c view.c
    USES avoid network)
cox_vectorise(policy)
