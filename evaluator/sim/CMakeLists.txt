cox_library(judge SOURCES conduct.c engagement.c grounding.c judge.c narrows.c passing.c plot.c
  plot_frames.c plot_graphs.c plot_view.c separation.c
  silhouette.c summary.c trace.c ruling.c waterway.c weaving.c
  USES world chart picture)
cox_library(sim SOURCES simulation.c USES family judge pilot route)
