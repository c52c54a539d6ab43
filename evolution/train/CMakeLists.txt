add_subdirectory(sweep)

cox_library(training
    SOURCES curves.c policy_check.c policy_history.c recipe.c reward.c scenes.c shoals.c task.c
        training.c
    USES agent policy print sim)
