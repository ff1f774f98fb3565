# Simulates follow-up with many ties, and stores what R's survival package makes of it. Run in this folder.
library(survival)
set.seed(1)
n <- 120
d <- data.frame(x = round(rnorm(n), 1), y = round(rnorm(n), 2), z = round(rnorm(n), 2), stratum = rep(0:1, c(70, 50)))
death <- rexp(n, exp(0.7 * d$x - 0.4 * d$y + 0.5 * d$stratum) / 10)
end <- runif(n, 0, 25)
d$time <- round(pmin(death, end))
d$event <- as.integer(death < end)
write.table(d, "simulated.tsv", sep = "\t", quote = FALSE, row.names = FALSE)

results <- function(d) {
  s <- Surv(d$time, d$event)
  one <- coxph(s ~ scale(x) + strata(stratum), d)
  all <- coxph(s ~ x + y + z + strata(stratum), d)
  ranked <- function(risk) concordance(s ~ risk + strata(stratum), d, reverse = TRUE, influence = 1)
  plain <- coxph(s ~ x, d)
  list(
    coefficients = coef(all), errors = sqrt(diag(vcov(all))), score_test = one$score,
    hazard_ratio = summary(one)$conf.int[c(1, 3, 4)], wald_pvalue = coef(summary(one))[5],
    proportional_pvalue = cox.zph(one, "rank")$table[1, "p"],
    martingale = residuals(coxph(s ~ strata(stratum), d))[1:10 * 12],
    concordance = c(ranked(d$x)$concordance, ranked(d$x)$var),
    difference_variance = sum((ranked(d$x)$dfbeta - ranked(-d$y)$dfbeta)^2),
    logrank_pvalue = survdiff(s ~ I(x > 0) + strata(stratum), d)$pvalue,
    kaplan_meier = unlist(summary(survfit(s ~ 1), times = c(3, 8))[c("surv", "n.risk")]),
    plain_slope = coef(plain),
    baseline_hazard = summary(survfit(plain, data.frame(x = 0)), times = c(0.5, 3, 8))$cumhaz
  )
}
both <- list(pooled = results(transform(d, stratum = 0)), stratified = results(d))
lines <- unlist(lapply(names(both), function(case) {
  paste(case, names(both[[case]]), sapply(both[[case]], function(x) paste(signif(x, 10), collapse = " ")), sep = "\t")
}))
writeLines(c("case\tstatistic\tvalues", lines), "survival.tsv")
