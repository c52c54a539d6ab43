cox_library(review SOURCES page.c report.c report_run.c run.c USES evolution_sets picture)
