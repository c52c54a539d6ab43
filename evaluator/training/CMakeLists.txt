cox_library(training
    SOURCES recipe.c reward.c scenes.c shoals.c task.c training.c trial.c
    USES agent policy sim)
