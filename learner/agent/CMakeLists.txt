cox_library(agent
    SOURCES choices.c curiosity.c d3qn.c ddpg.c fusion.c player.c ppo.c replay.c shapes.c trainer.c
    USES descent)
