# Seconds for each gene's Cox score test, by the survival package's quickest route.
library(survival)
table <- as.matrix(read.delim(commandArgs(TRUE)[1], row.names = 1))
follow_up <- Surv(table[, "time"], table[, "event"])
control <- coxph.control(iter.max = 0)
cat(system.time(for (gene in 3:ncol(table)) {
  coxph.fit(table[, gene, drop = FALSE], follow_up, NULL, NULL, NULL, control, NULL, "efron", NULL, resid = FALSE)$score
})[["elapsed"]])
