cox_test(judge USES judge)
cox_test(verdict USES judge)
